// Runs a module's target regions.
#pragma once

#include "device/runtime.hpp"
#include "offload.hpp"

namespace vbench::target {

struct Target {
  const Offload& offload;
  const Device& device;
  int number;
};

void build_kernel(const Case& c);
std::unique_ptr<Kernel> load_kernel(const Work& work, const Target& target);

}  // namespace vbench::target
