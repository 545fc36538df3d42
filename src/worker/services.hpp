// What vbench does for a plugin: binding, and building its loops.
#pragma once

#include <vbench/abi.h>

#include <optional>
#include <string>

namespace vbench {

const vbench_services& plugin_services();

struct BuildRecord {
  std::string compiler;
  std::string flags;
  bool was_cached;
  double seconds;
};

// Of the last loop that a plugin has had built since this was last called.
std::optional<BuildRecord> take_build_record();

}  // namespace vbench
