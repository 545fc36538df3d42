// The failures and warnings of a report, as sentences.
#pragma once

#include "report/model.hpp"

namespace vbench {

// A sentence for each distinct reason. Skips are left out unless asked for.
Strings describe_failures(const Report& report, bool with_skips);
Strings describe_warnings(const Report& report);

}  // namespace vbench
