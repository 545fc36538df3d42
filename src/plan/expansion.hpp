// Turns axes into a plain list of cases, before anything runs.
#pragma once

#include "plan/backends.hpp"
#include "plan/case_spec.hpp"

namespace vbench {

// The union of the sweeps, each id once. Throws UserError.
Plan make_plan(const std::vector<Flags>& sweeps, Backends& backends);

// The backends that the sweeps name or take in with `all`.
Strings chosen_backends(const std::vector<Flags>& sweeps, const Backends& backends);

}  // namespace vbench
