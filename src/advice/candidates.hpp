// The options that this machine has for a job.
#pragma once

#include "advice/option.hpp"
#include "plan/job_spec.hpp"
#include "run/catalog.hpp"

namespace vbench::advice {

// Ready to be sampled, with their loops compiled. One that cannot run has its failure in
// `last_sample`. Throws UserError.
std::vector<Option> candidates_for(const JobSpec& job, Catalog& catalog);

// Why the option cannot hold the job's arrays at n elements.
std::optional<std::string> lack_of_memory(const Option& option, std::uint64_t n);

}  // namespace vbench::advice
