// A case's arrays on the host and on the device, kept from case to case while they fit.
#pragma once

#include <optional>
#include <vbench/arena.hpp>

#include "device/runtime.hpp"

namespace vbench {

class Storage {
 public:
  // `memory` is null for a device that works in the host's arrays.
  Storage(const Device& device, DeviceMemory* memory) : device_(device), memory_(memory) {}

  // Throws Refused, with the limit.
  void prepare(const Case& c);

  [[nodiscard]] const Arrays& on_host() const { return host_; }
  [[nodiscard]] const Arrays& on_device() const { return on_device_; }
  [[nodiscard]] std::byte* totals() { return totals_.data(); }

  void upload();
  // False if there is nothing to fetch.
  bool download();
  // So that a sample's download must come from its own compute.
  void spoil_outputs();
  void observe(Notes& details) const;

 private:
  // One for each array, since a runtime may limit the size of an allocation.
  class Buffers {
   public:
    [[nodiscard]] bool can_hold(const std::vector<ArrayShape>& shapes) const;
    void renew(const std::vector<ArrayShape>& shapes,
               const std::function<Allocation(std::uint64_t)>& allocate);
    void release() { held_.clear(); }
    [[nodiscard]] Arrays arrays() const;

   private:
    std::map<Array, std::pair<Allocation, std::uint64_t>> held_;
  };

  void require_room(const Case& c) const;
  void prepare_host(const Case& c);

  const Device& device_;
  DeviceMemory* memory_;
  std::vector<ArrayShape> shapes_;
  Arena pageable_;
  Buffers pinned_;
  Buffers device_buffers_;
  Arrays host_;
  Arrays on_device_;
  std::optional<double> pinning_seconds_;
  alignas(double) std::array<std::byte, max_loop_totals * sizeof(double)> totals_{};
};

// For a runtime that pins memory which is already there, as is quickest: touched huge pages near
// the device. `pin` gives what unpins them when it is freed.
Allocation pinned_pages(std::uint64_t bytes, const vbench_services& services, int numa_node,
                        const std::function<Allocation(void*, std::uint64_t)>& pin);

}  // namespace vbench
