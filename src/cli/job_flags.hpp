// For the commands that take one whole job.
#pragma once

#include "cli/command.hpp"
#include "plan/job_spec.hpp"

namespace vbench {

// Those that describe the job, then `own`.
std::vector<FlagInfo> with_job_flags(const std::vector<FlagInfo>& own);
JobSpec job_of(const Invocation& invocation);
// The flags that say the same job again, without those that choose how it is done.
Strings job_words(const JobSpec& job);

}  // namespace vbench
