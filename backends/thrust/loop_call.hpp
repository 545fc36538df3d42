// What a module that was built from loop_algorithms.cuh exports.
#pragma once

#include "loops/element.hpp"

namespace vbench {

// Writes the results of reductions to `totals`, on the host. Gives null, or what went wrong.
using ThrustLoop = const char*(const element::AnyData& data, element::Count n, void* totals);

}  // namespace vbench
