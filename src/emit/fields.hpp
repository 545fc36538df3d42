// All that the patterns are told of a job.
#pragma once

#include "emit/pattern.hpp"
#include "plan/job_spec.hpp"

namespace vbench::emit {

// The user's names give way to those in `taken`. Doubts about the job go to `warnings`.
Fields fields_of(const JobSpec& job, const std::set<std::string>& taken, Strings& warnings);

}  // namespace vbench::emit
