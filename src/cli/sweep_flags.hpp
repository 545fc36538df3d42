// For the commands that take the flags of `run`.
#pragma once

#include "cli/command.hpp"

namespace vbench {

// `own`, then all that says what to measure, with --config and --preset.
std::vector<FlagInfo> with_sweep_flags(std::vector<FlagInfo> own);
// The named flags of `run`, as it declares them.
std::vector<FlagInfo> some_run_flags(const Strings& names);

bool names_sweep_file(const Invocation& invocation);
// The command line over --config over --preset. `fallback` stands in where neither file is given.
std::vector<Flags> sweeps_of(const Invocation& invocation, const std::vector<Flags>& fallback = {});

}  // namespace vbench
