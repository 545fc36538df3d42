// NVIDIA's libraries, each enqueueing one op on a stream.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cuda/launch.hpp"

namespace vbench {

struct LibraryCall {
  std::string name;
  std::function<void()> enqueue;
};

// A reduction's result stays on the device, as vbench's does, except with Thrust.
std::vector<LibraryCall> library_calls(const Launch& work, cudaStream_t stream);
// Non-zero values that are ordinary numbers as any of the four types.
void fill_on_device(void* array, std::uint64_t bytes, unsigned seed);

}  // namespace vbench
