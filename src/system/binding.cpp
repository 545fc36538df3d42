#include "system/binding.hpp"

#include <hwloc.h>

#include <algorithm>

namespace vbench {
namespace {

hwloc_topology_t machine() { return Topology::machine().handle(); }

// Of CPUs or of NUMA nodes.
class Bitmap {
 public:
  explicit Bitmap(const std::vector<std::uint32_t>& members = {}) {
    for (const auto member : members) hwloc_bitmap_set(get(), member);
  }

  [[nodiscard]] hwloc_bitmap_t get() const { return bits_.get(); }
  [[nodiscard]] std::vector<std::uint32_t> members() const {
    std::vector<std::uint32_t> all;
    for (int bit = -1; (bit = hwloc_bitmap_next(get(), bit)) >= 0;)
      all.push_back(static_cast<std::uint32_t>(bit));
    return all;
  }

 private:
  std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)> bits_{hwloc_bitmap_alloc(),
                                                                      hwloc_bitmap_free};
};

void bind_thread(std::uint32_t cpu) { set_affinity({cpu}); }

std::uint64_t thread_cpus(std::uint32_t* cpus, std::uint64_t room) {
  const Cpus own = current_affinity();
  std::copy_n(own.begin(), std::min<std::uint64_t>(room, own.size()), cpus);
  return own.size();
}

// Without HWLOC_MEMBIND_STRICT, a full node's pages go elsewhere.
void prefer_node(void* pages, std::uint64_t bytes, std::uint32_t node) {
  hwloc_set_area_membind(machine(), pages, bytes, Bitmap({node}).get(), HWLOC_MEMBIND_BIND,
                         HWLOC_MEMBIND_BYNODESET);
}

int node_of(const void* page) {
  const Bitmap nodes;
  hwloc_get_area_memlocation(machine(), page, 1, nodes.get(), HWLOC_MEMBIND_BYNODESET);
  return hwloc_bitmap_first(nodes.get());
}

}  // namespace

Cpus current_affinity() {
  const Bitmap cpus;
  hwloc_get_cpubind(machine(), cpus.get(), HWLOC_CPUBIND_THREAD);
  return hwloc_bitmap_iszero(cpus.get()) != 0 ? Topology::machine().all_cpus() : cpus.members();
}

void set_affinity(const Cpus& cpus) {
  hwloc_set_cpubind(machine(), Bitmap(cpus).get(), HWLOC_CPUBIND_THREAD);
}

std::optional<std::uint32_t> current_cpu() {
  const Bitmap cpus;
  if (hwloc_get_last_cpu_location(machine(), cpus.get(), HWLOC_CPUBIND_THREAD) != 0)
    return std::nullopt;
  return hwloc_bitmap_first(cpus.get());
}

const vbench_services& binding_services() {
  static constexpr vbench_services services{sizeof services, bind_thread, thread_cpus,
                                            prefer_node,     node_of,     nullptr};
  return services;
}

}  // namespace vbench
