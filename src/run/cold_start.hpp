// Measures a case whose every sample is a fresh process.
#pragma once

#include <functional>

#include "plan/backends.hpp"
#include "plan/settings.hpp"

namespace vbench {

// These two throw WorkerLost and Interrupted. The second gives one round.
Result take_cold_sample(const BackendInfo& backend, const CaseSpec& spec, const Settings& settings,
                        const std::function<void()>& on_idle);
Result sample_cold_starts(const BackendInfo& backend, const CaseSpec& spec, Settings settings,
                          const std::function<void()>& on_idle);

}  // namespace vbench
