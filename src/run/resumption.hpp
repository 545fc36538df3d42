// Goes on with a report. That only adds to it, or replaces a failure with its rerun.
#pragma once

#include "plan/case_spec.hpp"
#include "report/recorder.hpp"

namespace vbench {

class Resumption {
 public:
  explicit Resumption(Path path);

  // What the report was asked for. One that does not say has its own cases.
  [[nodiscard]] std::vector<Flags> sweeps(bool axes_are_given);
  // `fresh` is what a new run of `plan` would start from. Throws UserError if the two do not go
  // together.
  Recorder open(Report fresh, const Plan& plan, bool any_system, OutputClaim claim);
  // Whether the report has all that it was ever asked for, beyond the present plan.
  [[nodiscard]] bool is_rest_done(const Report& report) const;

 private:
  void check_compatible(const Report& fresh, bool any_system) const;

  Path path_;
  Report earlier_;
  bool was_complete_;
  bool sweep_is_guessed_ = false;
  std::vector<Flags> rest_;  // earlier sweeps over other axes
};

}  // namespace vbench
