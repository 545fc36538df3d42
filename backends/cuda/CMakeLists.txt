vbench_require(vbench_cuda_host "${VBENCH_NO_CUDA}")
vbench_builtin(cuda cuda SOURCES explicit_copies.cpp LIBRARIES vbench_cuda_host vbench_cuda_kernels)
