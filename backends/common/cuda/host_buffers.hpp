// A case's arrays in host memory near the GPU, pinned or pageable.
#pragma once

#include <vbench/backend.hpp>

#include <vbench/arena.hpp>
#include <vbench/layout.hpp>
#include "nvidia/devices.hpp"

namespace vbench {

class HostBuffers {
 public:
  HostBuffers() = default;
  HostBuffers(const HostBuffers&) = delete;
  HostBuffers& operator=(const HostBuffers&) = delete;
  ~HostBuffers();

  void prepare(const Case& c, const Device& device, bool pinned);
  // For memory that holds no arrays.
  void reserve(std::uint64_t bytes, const vbench_services& services, const Device& device,
               bool pinned);
  [[nodiscard]] std::byte* data() const { return arena_.data(); }
  [[nodiscard]] const Arrays& arrays() const { return arrays_; }
  // The same memory, as kernels address it. It must be pinned.
  [[nodiscard]] Arrays mapped_arrays(const Case& c) const;
  void observe(Notes& details) const;

 private:
  Arena arena_;
  Arrays arrays_;
  bool pinned_ = false;
  int numa_node_ = -1;
  double pinning_seconds_ = 0;
};

}  // namespace vbench
