#pragma once

#include "plan/case_spec.hpp"

namespace vbench {

// For --dry-run: the ids on standard output, and what was understood of each loop beside them.
void print_plan(const Plan& plan, bool as_json);

}  // namespace vbench
