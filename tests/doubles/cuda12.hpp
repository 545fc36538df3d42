// Put before the unified backend's source, this makes it see CUDA 12's prefetch call.
#pragma once

#include <cuda_runtime_api.h>

cudaError_t prefetch_of_cuda_12(const void* memory, size_t bytes, int device, cudaStream_t stream);

#undef CUDART_VERSION
#define CUDART_VERSION 12040
#undef cudaMemPrefetchAsync
#define cudaMemPrefetchAsync prefetch_of_cuda_12
