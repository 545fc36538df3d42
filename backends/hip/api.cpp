#include "api.hpp"

#include "device/storage.hpp"

namespace vbench::hip {

void check(hipError_t error, const char* call) {
  if (error == hipSuccess) return;
  static_cast<void>(hipGetLastError());  // or the next launch would be blamed for it
  const std::string text = call;
  const std::string what = text.substr(0, text.find('(')) + " failed: " + hipGetErrorString(error);
  switch (error) {
    case hipErrorOutOfMemory: throw Refused(what + "; choose a smaller --n");
    case hipErrorInvalidConfiguration:
    case hipErrorLaunchOutOfResources: throw Refused(what + "; choose another --block");
    case hipErrorNoBinaryForGpu:
    case hipErrorInvalidDeviceFunction:
      throw Refused(what + "; the kernels are built for " VBENCH_HIP_ARCHITECTURES
                           ", so configure again for this GPU");
    default: throw std::runtime_error(what);
  }
}

Owned<hipEvent_t> make_event() {
  hipEvent_t event = nullptr;
  VBENCH_HIP(hipEventCreate(&event));
  return {event, hipEventDestroy};
}

Stream::Stream(int numa_node) : numa_node_(numa_node) {
  hipStream_t stream = nullptr;
  VBENCH_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  stream_.reset(stream);
}

Allocation Stream::allocate(std::uint64_t bytes) {
  void* memory = nullptr;
  VBENCH_HIP(hipMalloc(&memory, bytes));
  return {memory, hipFree};
}

Allocation Stream::allocate_pinned(std::uint64_t bytes, const vbench_services& services) {
  return pinned_pages(bytes, services, numa_node_, [](void* pages, std::uint64_t size) {
    VBENCH_HIP(hipHostRegister(pages, size, hipHostRegisterDefault));
    return Allocation(pages, hipHostUnregister);
  });
}

void Stream::copy_to_device(void* device, const void* host, std::uint64_t bytes) {
  VBENCH_HIP(hipMemcpyAsync(device, host, bytes, hipMemcpyHostToDevice, handle()));
}

void Stream::copy_to_host(void* host, void* device, std::uint64_t bytes) {
  VBENCH_HIP(hipMemcpyAsync(host, device, bytes, hipMemcpyDeviceToHost, handle()));
}

void Stream::set_every_bit(void* device, std::uint64_t bytes) {
  VBENCH_HIP(hipMemsetAsync(device, 0xff, bytes, handle()));
}

void Stream::finish() { VBENCH_HIP(hipStreamSynchronize(handle())); }

}  // namespace vbench::hip
