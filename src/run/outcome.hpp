// What a report has of a plan, and so how a command that measures ends.
#pragma once

#include "base/errors.hpp"
#include "plan/case_spec.hpp"

namespace vbench {

// For each case of the plan, the rounds that the report lacks. A case that failed lacks none,
// unless `with_retries` and it is worth another try.
std::vector<std::uint64_t> rounds_lacking(const Plan& plan, const Report& report,
                                          bool with_retries);
// Whether each case has all its rounds, or a failure.
bool is_fulfilled(const Plan& plan, const Report& report);

// 0 only if what was asked for was measured; else 3 or 4. `plan` tells which skips were to be
// expected, and `may_all_skip` that the user allowed a run that measures nothing.
Exit exit_of(const Report& report, const Plan& plan, bool may_all_skip = false);

}  // namespace vbench
