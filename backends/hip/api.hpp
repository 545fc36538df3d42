// Checked calls of HIP, and a device's memory with the stream that all commands go through.
#pragma once

#include <hip/hip_runtime_api.h>

#include "device/runtime.hpp"

#define VBENCH_HIP(call) ::vbench::hip::check((call), #call)

namespace vbench::hip {

// Throws Refused or Skipped where a limit or a lack is the cause, with the remedy.
void check(hipError_t error, const char* call);

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, hipError_t (*)(Handle)>;

Owned<hipEvent_t> make_event();

class Stream final : public DeviceMemory {
 public:
  explicit Stream(int numa_node);

  [[nodiscard]] hipStream_t handle() const { return stream_.get(); }

  Allocation allocate(std::uint64_t bytes) override;
  Allocation allocate_pinned(std::uint64_t bytes, const vbench_services& services) override;
  void copy_to_device(void* device, const void* host, std::uint64_t bytes) override;
  void copy_to_host(void* host, void* device, std::uint64_t bytes) override;
  void set_every_bit(void* device, std::uint64_t bytes) override;
  void finish() override;

 private:
  Owned<hipStream_t> stream_{nullptr, hipStreamDestroy};
  int numa_node_;
};

}  // namespace vbench::hip
