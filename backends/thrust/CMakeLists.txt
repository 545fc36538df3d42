vbench_require(vbench_cuda_host "${VBENCH_NO_CUDA}")
vbench_builtin(thrust cuda SOURCES thrust.cpp job.cu LIBRARIES vbench_cuda_host CUDA::cudart_static)
