// Writes a sweep's batch scripts and the sweep file of each task.
#pragma once

#include "slurm/sweep_folder.hpp"

namespace vbench {

void write_scripts(const SweepFolder& folder, const Manifest& manifest);

// The value of --array for these task indices, with the manifest's throttle.
std::string array_option(const std::vector<std::size_t>& indices, const Manifest& manifest);

// The last value of one of `vbench slurm`'s own flags; empty if it was not given.
std::string option_of(const Flags& options, const std::string& name);

}  // namespace vbench
