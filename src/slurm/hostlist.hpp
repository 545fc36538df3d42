// Slurm's short form for many nodes: node[01-03,07],gpu5.
#pragma once

#include "base/text.hpp"

namespace vbench {

std::string compress_hostlist(const Strings& nodes);
// Throws UserError.
Strings expand_hostlist(const std::string& hostlist);

}  // namespace vbench
