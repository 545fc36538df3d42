vbench_require(vbench_simd "Highway was not found (install libhwy-dev)")
vbench_require(vbench_ranks "MPI was not found (install libopenmpi-dev, or load its module)")
vbench_builtin(mpi mpi SOURCES mpi.cpp LIBRARIES vbench_ranks vbench_one_thread)
