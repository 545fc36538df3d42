#pragma once

#include "report/model.hpp"

namespace vbench {

// One system as two runs saw it. It has the backends and GPUs of both, and a setting that differed
// becomes null, since it is not true of all results.
System joined(const System& first, const System& second);

}  // namespace vbench
