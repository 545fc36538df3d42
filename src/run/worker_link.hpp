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

struct Attempt {
  Result result;
  bool was_suspended;
};

// The worker's clocks run on while a job is suspended, so what it measured then is taken again.
Result undisturbed(const std::function<Attempt()>& attempt);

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
