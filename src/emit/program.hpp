// A job as a standalone program in one programming model.
#pragma once

#include "emit/pattern.hpp"
#include "plan/job_spec.hpp"

namespace vbench::emit {

struct Program {
  Values files;  // by name
  Strings warnings;
};

// Holds a folder of patterns for each backend, and the options that `advise` weighs.
Path models_folder();
// The axes that choose among the programs of a model, or how they are run.
inline constexpr std::array program_axes{"transfer", "launch", "device", "threads", "ranks"};

// Throws UserError.
Program program_for(const JobSpec& job, const std::string& backend);

}  // namespace vbench::emit
