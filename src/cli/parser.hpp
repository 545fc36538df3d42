#pragma once

#include "cli/command.hpp"

namespace vbench {

struct Parsed {
  const CommandSpec* command;
  Invocation invocation;
};

// Nothing if it has printed the help. Throws UserError.
std::optional<Parsed> parse_command_line(const Strings& words);

}  // namespace vbench
