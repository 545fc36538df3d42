// Child processes that speak in lines, and never outlive this one.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>

#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace vbench {

struct Command {
  Strings words;
  std::map<std::string, std::string> environment = {};  // added where not yet set
  bool echo_errors = false;
  Strings hidden_prefixes = {};  // of inherited variables that the child must not see
};

struct TimedOut : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // A child that has gone shows in the next read.
  void write_line(const std::string& line);
  // Nothing once the child's output has ended. Throws TimedOut and Interrupted.
  std::optional<std::string> read_line(Countdown& limit, const std::function<void()>& on_idle = {});
  // Closes the child's input, gives it `patience` seconds to end, then ends it. Gives the exit
  // code, or 128 plus the signal.
  int finish(double patience);
  // The end of what the child wrote to standard error.
  [[nodiscard]] const std::string& errors() const { return errors_; }

 private:
  bool pump(int milliseconds);
  bool wait_for_exit(double seconds);
  [[nodiscard]] bool has_exited() const;

  pid_t pid_ = -1;
  Descriptor input_, output_, error_;
  std::string unread_, errors_;
  bool echo_errors_;
  std::optional<int> exit_code_;
};

struct Finished {
  int exit_code;
  std::string output;
  std::string errors;
};

Finished run_to_end(const Command& command, double timeout);
// By its path, or on the PATH.
std::optional<Path> find_program(const std::string& program);
inline bool on_path(const std::string& program) { return find_program(program).has_value(); }

}  // namespace vbench
