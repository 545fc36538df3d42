// The flags of `run`, which are also the keys of a sweep file.
#pragma once

#include <span>

#include "report/model.hpp"

namespace vbench {

enum class FlagKind {
  axis,        // a comma-separated list
  named_axes,  // repeated, as NAME=V1,V2
  bodies,      // repeated, and each is a value of an axis
  setting,     // one value
  repeated,    // may be given several times; commas are text
  toggle,
};

struct FlagInfo {
  const char* name;
  FlagKind kind;
  const char* value_name;
  const char* fallback;
  const char* help;
  // Says where and how to write, not what to measure; a report does not store it.
  bool local = false;

  [[nodiscard]] bool sets_axes() const {
    return kind == FlagKind::axis || kind == FlagKind::named_axes || kind == FlagKind::bodies;
  }
};

std::span<const FlagInfo> run_flags();
const FlagInfo* find_flag(const std::string& name);

// What was given, else the default. Axis values come split and in lower case.
Strings values_of(const Flags& flags, const std::string& name);
std::string value_of(const Flags& flags, const std::string& name);
bool is_on(const Flags& flags, const std::string& name);
// What --set gave, by axis.
Flags own_axis_values(const Flags& flags);

// `top` wins, but tags, plugins and different names of --set and --let add up. Its ops replace
// loops, and its loops ops.
Flags layered(Flags bottom, const Flags& top);
Flags without_local(Flags flags);
// Nor --case: only the settings are left.
Flags without_axes(Flags flags);
// What goes with --case: the settings, and every loop, which is then only defined.
Flags settings_for_cases(const std::vector<Flags>& sweeps);
// As they would be typed.
Strings flag_words(const Flags& flags);

}  // namespace vbench
