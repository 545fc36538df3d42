vbench_require(vbench_simd "Highway was not found (install libhwy-dev)")
vbench_require(vbench_threads "the compiler lacks OpenMP (for Clang, install libomp-dev)")
vbench_require(vbench_ranks "MPI was not found (install libopenmpi-dev, or load its module)")
vbench_builtin(hybrid mpi SOURCES hybrid.cpp LIBRARIES vbench_ranks vbench_threads)
