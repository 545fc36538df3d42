// A device's memory as buffers, and the in-order queue that all commands go through.
#pragma once

#include "api.hpp"
#include "device/runtime.hpp"

namespace vbench::opencl {

// Of what allocate() gave.
inline cl::Buffer& buffer_at(void* allocation) { return *static_cast<cl::Buffer*>(allocation); }

class Buffers final : public DeviceMemory {
 public:
  Buffers(const cl::Device& device, cl_command_queue_properties properties)
      : context(device), queue(context, device, properties) {}

  Allocation allocate(std::uint64_t bytes) override;
  Allocation allocate_pinned(std::uint64_t bytes, const vbench_services& services) override;
  void copy_to_device(void* device, const void* host, std::uint64_t bytes) override;
  void copy_to_host(void* host, void* device, std::uint64_t bytes) override;
  void set_every_bit(void* device, std::uint64_t bytes) override;
  void finish() override;

  cl::Context context;
  cl::CommandQueue queue;
};

}  // namespace vbench::opencl
