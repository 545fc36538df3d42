// A whole job, as `advise` and `emit` are told of it.
#pragma once

#include "plan/case_spec.hpp"

namespace vbench {

struct Schedule {
  std::uint64_t steps;
  std::uint64_t sync_every;

  // Each is an upload, some steps and a download.
  [[nodiscard]] std::uint64_t trips() const { return (steps + sync_every - 1) / sync_every; }
};

struct JobSpec {
  Work work;
  Type type;
  std::uint64_t n;
  std::uint64_t steps;
  std::uint64_t sync_every;  // at most `steps`
  Flags flags;               // those of `run`, as they were given

  [[nodiscard]] Schedule schedule() const { return {steps, sync_every}; }
  // Its one value, in canonical spelling.
  [[nodiscard]] std::string axis(const std::string& name) const;
  // On no backend in particular. Throws Refused.
  [[nodiscard]] Case as_case() const;
};

// `flags` are those of `run`. Throws UserError unless they describe exactly one job.
JobSpec job_from(const Flags& flags, const std::optional<std::string>& sync_every);

}  // namespace vbench
