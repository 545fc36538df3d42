// What is known of a device, whoever made it. Zero and empty mean unknown.
#pragma once

#include <cstdint>
#include <string>
#include <vbench/description.hpp>

namespace vbench {

struct Device {
  std::string name = {};
  std::string pci_bus_id = {};
  int major = 0;  // NVIDIA's compute capability
  int minor = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t l2_bytes = 0;
  double peak_gbs = 0;
  unsigned clock_mhz = 0;
  unsigned multiprocessors = 0;
  unsigned threads_per_multiprocessor = 2048;  // a guess does for shapes that are then calibrated
  unsigned shared_bytes_per_multiprocessor = 0;
  unsigned max_block = 0;
  unsigned max_grid_x = 0;
  unsigned max_grid_y = 0;
  bool maps_host_memory = false;
  bool managed_memory = false;
  bool concurrent_managed_access = false;
  bool shares_host_pages = false;  // as on Grace and Jetson
  int numa_node = -1;
  bool is_gpu = true;
  bool has_f64 = true;
  std::uint64_t largest_allocation = 0;
  std::string platform = {};  // through which a portable model reaches it
};

// As in 0000:3b:00.0.
std::string pci_bus_id_of(unsigned domain, unsigned bus, unsigned slot, unsigned function);
// Or -1.
int numa_node_of(std::string pci_bus_id);

// Adds the device's platform and that version to a list in words, unless it ends with them.
void note_driver(const Device& device, const std::string& version, std::string& drivers);

// Notes what is known as entry `position` of a list, such as "devices".
void note_device(const Device& device, const std::string& list, std::size_t position,
                 Notes& system);

}  // namespace vbench
