// The description of this machine and build that goes into a report.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "base/text.hpp"

namespace vbench {

// Slurm's name for this node, else the hostname.
std::string node_name();
// The node's name and a fingerprint of hardware and build. It does not depend on the CPUs and GPUs
// that a job was given, so all tasks on one node agree on it.
std::string system_key();
nlohmann::json system_snapshot();
// What would distort a measurement here, each with its remedy.
Strings host_distortions();

}  // namespace vbench
