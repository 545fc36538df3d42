// An op described as a loop, so that a model needs one set of kernels for both.
#pragma once

#include <vbench/case.hpp>

namespace vbench {

// For an op, the loop of op_loops.hpp. A loop stays as it is.
Case as_loop(const Case& c);

}  // namespace vbench
