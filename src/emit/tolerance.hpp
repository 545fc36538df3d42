// How a program checks its result, by what the oracle says of the loop.
#pragma once

#include <optional>
#include <vbench/case.hpp>

#include "loop/definition.hpp"

namespace vbench::emit {

// A right value lies within `absolute` plus `relative` times its size.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

struct Checks {
  Tolerance of_one_step;
  bool builds_on_itself = false;          // a step reads what the one before wrote
  std::optional<Tolerance> of_all_steps;  // then, unless no bound holds for so many
  std::optional<std::string> doubt;
};

// Throws UserError for inputs on which the loop has no value.
Checks checks_of(const loop::Definition& definition, const Case& c, std::uint64_t steps);

}  // namespace vbench::emit
