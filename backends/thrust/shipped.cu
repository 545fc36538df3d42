#include "loop_algorithms.cuh"
#include "loops/shipped.inc"
