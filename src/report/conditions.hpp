// The one rule for pooling: rounds are pooled only if they measured the same thing in the same way.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/model.hpp"

namespace vbench {

// What two runs of a case on one system may differ in. `system` is that of the result's own run.
Interned<Labels> conditions_of(const Result& result, const nlohmann::json& system);

// These two are about measurements of one case on one system.
bool measured_alike(const Result& left, const Result& right);
// All that measured_alike() looks at, by name.
Labels traits_of(const Result& result);

// The conditions without the code's build and the numbers of CPUs and GPUs, which change from run
// to run of a history.
Labels technique_of(const Result& result);

}  // namespace vbench
