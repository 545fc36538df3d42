#include "cuda/host_buffers.hpp"

#include "cuda/runtime.hpp"

namespace vbench {

HostBuffers::~HostBuffers() {
  if (pinned_) cudaHostUnregister(arena_.data());
}

void HostBuffers::prepare(const Case& c, const Device& device, bool pinned) {
  const Layout layout(c);
  reserve(layout.bytes(), *c.services, device, pinned);
  arrays_ = layout.at(arena_.data());
}

// Registering huge pages that are already touched is several times quicker than cudaMallocHost.
void HostBuffers::reserve(std::uint64_t bytes, const vbench_services& services,
                          const Device& device, bool pinned) {
  if (pinned_ && (!pinned || bytes > arena_.size())) {
    VBENCH_CUDA(cudaHostUnregister(arena_.data()));
    pinned_ = false;
  }
  if (arena_.reserve(bytes)) numa_node_ = arena_.populate(services, device.numa_node);
  pinning_seconds_ = 0;
  if (!pinned || pinned_) return;
  pinning_seconds_ = host_seconds([&] {
    const cudaError_t error = cudaHostRegister(
        arena_.data(), arena_.size(),
        device.maps_host_memory ? cudaHostRegisterMapped : cudaHostRegisterDefault);
    if (error == cudaErrorNotSupported) {
      cudaGetLastError();
      throw Skipped("this device cannot pin host memory; use --transfer pageable");
    }
    check_cuda(error, "cudaHostRegister");
  });
  pinned_ = true;
}

Arrays HostBuffers::mapped_arrays(const Case& c) const {
  void* base = nullptr;
  VBENCH_CUDA(cudaHostGetDevicePointer(&base, arena_.data(), 0));
  return Layout(c).at(static_cast<std::byte*>(base));
}

void HostBuffers::observe(Notes& details) const {
  if (numa_node_ >= 0) details.set("host_numa_node", numa_node_);
  if (!pinned_) return;
  details.set("setup_seconds/pinning", pinning_seconds_);
  details.set("pinned_bytes", arena_.size());
}

}  // namespace vbench
