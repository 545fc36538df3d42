vbench_require(vbench_simd "Highway was not found (install libhwy-dev)")
vbench_require(vbench_threads "the compiler lacks OpenMP (for Clang, install libomp-dev)")
vbench_builtin(openmp core SOURCES openmp.cpp LIBRARIES vbench_threads)
