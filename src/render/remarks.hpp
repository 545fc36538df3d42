// The failures, warnings and loops of a report, as sentences.
#pragma once

#include "report/model.hpp"

namespace vbench {

// A sentence for each distinct reason. Skips are left out unless asked for.
Strings describe_failures(const Report& report, bool with_skips);
Strings describe_warnings(const Report& report);
// Such as "smooth: y[i] = a*x[i], with a=2".
Strings describe_loops(const Report& report);

}  // namespace vbench
