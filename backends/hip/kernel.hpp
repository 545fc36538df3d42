// Launches a module's kernels, and times them by the GPU's clock.
#pragma once

#include "api.hpp"

namespace vbench::hip {

void build_kernel(const Case& c);
std::unique_ptr<Kernel> load_kernel(const Work& work, const Device& device, Stream& stream);

}  // namespace vbench::hip
