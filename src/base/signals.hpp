// What Ctrl-C, SIGTERM and SIGHUP do: end the process tidily, or throw Interrupted at the next
// wait.
#pragma once

#include <string>

namespace vbench {

// A closed pipe or a file size limit then shows as a failed write, children can be waited for, and
// a stop signal ends the process with a word and without its temporary files.
void set_up_signals();
// From here on, a stop signal becomes an exception.
void catch_stop_signals();
void throw_if_interrupted();
void sleep_interruptibly(double seconds);

// A file that goes when this object does, or when a stop signal ends the process.
class TemporaryFile {
 public:
  enum class Removed { always, if_empty };

  TemporaryFile(std::string path, Removed when);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  // Safe in a signal handler.
  void remove() const;

 private:
  std::string path_;
  Removed when_;
};

}  // namespace vbench
