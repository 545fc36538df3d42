// The driver's end of one worker process.
#pragma once

#include "base/json.hpp"
#include "base/process.hpp"
#include "report/model.hpp"

namespace vbench {

// The worker is gone, or was never started.
struct WorkerLost : std::runtime_error {
  WorkerLost(Status what, const std::string& reason) : std::runtime_error(reason), status(what) {}
  Status status;
};

// The worker's clocks run on while a job is suspended, so what it measured then is taken again.
inline constexpr int tries_while_suspended = 3;
inline constexpr std::string_view suspension_warning =
    "the job was suspended during each try at a round, so a sample may hold that time";

class WorkerLink {
 public:
  // Waits for the worker's greeting. This and ask() throw WorkerLost and Interrupted.
  WorkerLink(const Command& command, double timeout, std::function<void()> on_idle = {});
  WorkerLink(const WorkerLink&) = delete;
  WorkerLink& operator=(const WorkerLink&) = delete;
  ~WorkerLink();

  [[nodiscard]] const Json& greeting() const { return greeting_; }
  Json ask(const Json& request, double timeout);
  // While it waited for the last answer.
  [[nodiscard]] bool was_suspended() const { return was_suspended_; }

 private:
  Json receive(double timeout);
  [[noreturn]] void explain_exit();

  Process process_;
  std::function<void()> on_idle_;
  bool busy_ = true;
  bool was_suspended_ = false;
  Json greeting_;
};

}  // namespace vbench
