// The command that starts a worker: by itself, through the backend's launcher, or through srun.
#pragma once

#include "base/process.hpp"
#include "plan/backends.hpp"
#include "plan/case_spec.hpp"
#include "plan/settings.hpp"

namespace vbench {

// `vbench worker MODE PLUGIN RANKS`, with no launcher.
Command bare_worker(const std::string& mode, const BackendInfo& backend, unsigned ranks,
                    const Settings& settings);

// Throws WorkerLost where the ranks cannot be started.
Command worker_command(const BackendInfo& backend, const CaseSpec& spec, const Settings& settings);

}  // namespace vbench
