// Submits what is unfinished, and follows it.
#pragma once

#include "run/runner.hpp"
#include "slurm/sweep_folder.hpp"

namespace vbench {

// The names of this sweep's tasks that are pending or running.
Strings queued_tasks(const Manifest& manifest);

// Submits each task that is neither finished nor queued, and tells of each job as it goes.
void submit_unfinished(const SweepFolder& folder, const Manifest& manifest,
                       const std::function<void(const std::string&)>& tell);

void wait_for_tasks(const Manifest& manifest,
                    const std::function<void(const Progress&)>& on_progress);

}  // namespace vbench
