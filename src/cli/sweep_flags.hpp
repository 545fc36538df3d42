// For the commands that take the flags of `run`.
#pragma once

#include "cli/command.hpp"
#include "run/catalog.hpp"

namespace vbench {

// `own`, then all that says what to measure, with --config and --preset.
std::vector<FlagInfo> with_sweep_flags(std::vector<FlagInfo> own);
// The named flags of `run`, as it declares them.
std::vector<FlagInfo> some_run_flags(const Strings& names);

bool names_sweep_file(const Invocation& invocation);
bool names_axes(const Invocation& invocation);
// The command line over --config over --preset. `fallback` stands in where neither file is given.
std::vector<Flags> sweeps_of(const Invocation& invocation, const std::vector<Flags>& fallback = {});

// A plugin is given to be measured, so it joins the backends that a preset or file lists, unless
// the command line chooses them.
void add_plugins(const Invocation& invocation, std::vector<Flags>& sweeps, const Catalog& catalog);
// With that done. A plugin counts as asked for by name.
Plan plan_with_plugins(const Invocation& invocation, std::vector<Flags>& sweeps, Catalog& catalog);
// Whether the user, and not just a preset, passed --skip-unavailable.
bool may_all_skip(const Invocation& invocation, const std::vector<Flags>& sweeps);

}  // namespace vbench
