#pragma once

#include "cpu/kernels.hpp"

namespace vbench {

// The OpenMP loop that anyone would write, built with -O3 -march=native.
void plain_loop(Op op, Type type, const Operands& x, unsigned threads);

}  // namespace vbench
