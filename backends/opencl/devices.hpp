// The devices of all platforms, in the loader's order.
#pragma once

#include "api.hpp"
#include "device/device.hpp"

namespace vbench::opencl {

// Those that can run kernels from source. Accelerators that are no CPU count as GPUs.
std::vector<cl::Device> usable_devices(Notes& system);
Device describe(const cl::Device& device);

}  // namespace vbench::opencl
