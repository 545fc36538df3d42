vbench_require(vbench_cuda_host "${VBENCH_NO_CUDA}")
vbench_builtin(cuda-unified cuda
  SOURCES managed_memory.cpp LIBRARIES vbench_cuda_host vbench_cuda_kernels)
