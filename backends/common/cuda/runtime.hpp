// Checked calls and owners for the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#define VBENCH_CUDA(call) ::vbench::check_cuda((call), #call)

namespace vbench {

// Throws Refused or Skipped where a limit or a lack is the cause, with the remedy.
void check_cuda(cudaError_t error, const char* call);

// Those that a loop is built for where the GPU is not known yet, as in sm_90.
std::vector<unsigned> built_architectures();

using Stream = std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)>;
using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

Stream make_stream();
Event make_event(unsigned flags = cudaEventDefault);

// Device or managed memory that is kept from case to case.
class DeviceBuffer {
 public:
  using Allocate = cudaError_t (*)(void**, std::size_t);

  DeviceBuffer() = default;
  explicit DeviceBuffer(Allocate allocate) : allocate_(allocate) {}

  std::byte* reserve(std::uint64_t bytes);
  void release();
  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_.get()); }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  Allocate allocate_ = cudaMalloc;
  std::unique_ptr<void, cudaError_t (*)(void*)> data_{nullptr, cudaFree};
  std::uint64_t size_ = 0;
};

}  // namespace vbench
