// For `mpirun -n 4 vbench`. MPI starts once a launch, so all backends with ranks share one worker:
// rank 0 drives its part as a child, and every other rank is its part.
#pragma once

#include <memory>

#include "report/model.hpp"
#include "run/worker_link.hpp"
#include "system/allocation.hpp"

namespace vbench {

// Both throw UserError for a sweep that cannot run on these ranks.
std::unique_ptr<WorkerLink> lead_launched(const std::vector<Flags>& sweeps,
                                          const LaunchedRank& launched);
// A rank that fails says why, and ends the process.
void follow_launched(const std::vector<Flags>& sweeps, const LaunchedRank& launched);

}  // namespace vbench
