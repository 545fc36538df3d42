#include "cuda/runtime.hpp"

#include <sstream>
#include <string>
#include <vbench/errors.hpp>

namespace vbench {

void check_cuda(cudaError_t error, const char* call) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would be blamed for it
  const std::string text = call;
  const std::string what = text.substr(0, text.find('(')) + " failed: " + cudaGetErrorString(error);
  switch (error) {
    case cudaErrorMemoryAllocation: throw Refused(what + "; choose a smaller --n");
    case cudaErrorInvalidConfiguration:
    case cudaErrorLaunchOutOfResources: throw Refused(what + "; choose a smaller --block");
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      throw Refused(what + "; rebuild with -DCMAKE_CUDA_ARCHITECTURES=native");
    case cudaErrorUnsupportedPtxVersion:
      throw Refused(what +
                    "; update the driver, or rebuild with -DCMAKE_CUDA_ARCHITECTURES=native");
    case cudaErrorInsufficientDriver:
      throw Skipped(what + "; update the driver, or build with an older CUDA toolkit");
    case cudaErrorDevicesUnavailable:
      throw Refused(what + "; another process holds the GPU exclusively");
    default: throw std::runtime_error(what);
  }
}

std::vector<unsigned> built_architectures() {
  std::vector<unsigned> numbers;
  std::istringstream names(VBENCH_CUDA_ARCHITECTURES);
  for (std::string name; names >> name;) {
    if (std::isdigit(name[0]) != 0) numbers.push_back(static_cast<unsigned>(std::stoi(name)));
  }
  // Those of most clusters' GPUs.
  return numbers.empty() ? std::vector{80U, 90U} : numbers;
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  VBENCH_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  VBENCH_CUDA(cudaEventCreateWithFlags(&event, flags));
  return {event, cudaEventDestroy};
}

std::byte* DeviceBuffer::reserve(std::uint64_t bytes) {
  if (bytes > size_) {
    release();
    void* memory = nullptr;
    check_cuda(allocate_(&memory, bytes), "allocating GPU memory");
    data_.reset(memory);
    size_ = bytes;
  }
  return data();
}

void DeviceBuffer::release() {
  data_.reset();
  size_ = 0;
}

}  // namespace vbench
