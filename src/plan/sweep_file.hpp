// Sweep files: TOML whose keys are the long flags.
#pragma once

#include "base/files.hpp"
#include "report/model.hpp"

namespace vbench {

// One set of flags for each [[sweep]] table, laid over the top-level keys; or just those.
std::vector<Flags> read_sweep_file(const Path& path);
std::string format_sweep_file(const std::vector<Flags>& sweeps);

Strings preset_names();
Path preset_path(const std::string& name);

}  // namespace vbench
