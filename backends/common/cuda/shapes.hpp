// Launch shapes, from the variant and the device's limits.
#pragma once

#include <vbench/case.hpp>

#include "cuda/launch.hpp"
#include "nvidia/devices.hpp"

namespace vbench {

// The shapes worth trying, the likeliest first; only `tuned` has several. Throws Refused, with the
// limit, for a block or grid that the device cannot launch.
std::vector<Shape> candidate_shapes(const Case& c, const Device& device);

}  // namespace vbench
