// What ends a command early, and the exit codes.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>

namespace vbench {

enum ExitCode : int {
  exit_ok = 0,
  exit_gate_failed = 1,
  exit_usage = 2,
  exit_not_measured = 3,
  exit_wrong = 4,
  exit_signal_base = 128,
};

// How a command ends. There is no failure without its line for standard error.
struct Exit {
  Exit() = default;
  Exit(ExitCode failure, std::string why) : code(failure), reason(std::move(why)) {}

  ExitCode code = exit_ok;
  std::string reason;
};

// Bad usage or a bad file. The message names the cause and the remedy.
struct UserError : std::runtime_error {
  template <class... Args>
  explicit UserError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

struct Interrupted : std::exception {
  explicit Interrupted(int signal_number) : signal(signal_number) {}
  int signal;
};

}  // namespace vbench
