// What the plugin asks of OpenMP's runtime. That is loaded only by open(), since Clang's starts
// every GPU as it loads: a cold start must count that, and a login node must be spared it.
#pragma once

#include <cstddef>

namespace vbench::target {

// Devices have OpenMP's numbers, where the host's is the count of the others.
struct Offload {
  const char* compiler;
  unsigned lanes_a_thread;  // GCC makes a whole warp of each thread
  int (*device_count)();
  int (*host_threads)();
  // Asks from inside a target region.
  bool (*runs_on_host)(int device);
  void* (*allocate)(std::size_t bytes, int device);
  void (*release)(void* memory, int device);
  // Waits, and gives whether it succeeded.
  bool (*copy)(void* to, int to_device, const void* from, int from_device, std::size_t bytes);
  void (*set_every_bit)(void* memory, std::size_t bytes, int device);
};

// Throws Skipped.
const Offload& load_offload();

}  // namespace vbench::target
