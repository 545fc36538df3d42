// The NVIDIA GPUs that this process may use, in CUDA's order.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vbench {

struct Device {
  std::string name;
  std::string pci_bus_id;
  int major = 0;
  int minor = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t l2_bytes = 0;
  double peak_gbs = 0;  // 0 if unknown
  unsigned clock_mhz = 0;
  unsigned multiprocessors = 0;
  unsigned threads_per_multiprocessor = 0;
  unsigned shared_bytes_per_multiprocessor = 0;
  unsigned max_block = 0;
  unsigned max_grid_x = 0;
  unsigned max_grid_y = 0;
  bool maps_host_memory = false;
  bool managed_memory = false;
  bool concurrent_managed_access = false;
  bool shares_host_pages = false;  // as on Grace and Jetson
  int numa_node = -1;
};

// As in sm_90.
inline unsigned architecture_of(const Device& device) {
  return static_cast<unsigned>(10 * device.major + device.minor);
}

struct Driver {
  int cuda_version = 0;  // 1000 * major + 10 * minor
  std::vector<Device> devices;
};

// Throws Skipped if there is no usable GPU.
Driver query_driver();

// Makes the device's primary context this thread's, for a runtime that then shares it.
void start_context(unsigned index);
// Tries it, in the current context.
bool can_allocate(std::uint64_t bytes);

// Registers host memory with the current context, for a runtime that has no call of its own for it.
class PinnedPages {
 public:
  // Throws Skipped or Refused.
  PinnedPages(void* start, std::uint64_t bytes);
  PinnedPages(const PinnedPages&) = delete;
  PinnedPages& operator=(const PinnedPages&) = delete;
  ~PinnedPages();

 private:
  void* start_;
};

std::string format_cuda_version(int version);

}  // namespace vbench
