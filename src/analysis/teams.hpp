// The gate's second look at a team: several threads or ranks that share the memory's bandwidth.
#pragma once

#include "analysis/machine_change.hpp"

namespace vbench {

bool is_team_in_memory(const Result& result);

// A team's step waits for its slowest member, so a disturbance of any one CPU lengthens a sample,
// and the memory's other users move whole rounds. This judges each round's best sample, without
// the stray rounds. It may find `slower` or `faster`, and otherwise leaves `weighing` as it is.
void revise_by_best_samples(Weighing& weighing, const Evidence& evidence,
                            const std::optional<MachineChange>& machine, double threshold,
                            double alpha);

}  // namespace vbench
