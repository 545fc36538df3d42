// Groups cases by the resources that they need, and packs them into tasks and arrays.
#pragma once

#include "plan/case_spec.hpp"
#include "run/catalog.hpp"
#include "slurm/client.hpp"
#include "slurm/sweep_folder.hpp"

namespace vbench {

struct PackingOptions {
  std::vector<NodeInfo> nodes;         // empty where Slurm cannot be asked
  std::optional<unsigned> node_count;  // for the backends with ranks
  std::optional<double> time_limit;    // seconds a task
  std::optional<std::size_t> cases_per_task;
  std::size_t array_limit = 1001;
};

std::vector<SlurmJob> pack_arrays(const Plan& plan, const Settings& settings, Catalog& catalog,
                                  const PackingOptions& options);
// One job, with a task for each node.
std::vector<SlurmJob> pack_each_node(const Plan& plan, const Settings& settings,
                                     const std::vector<NodeInfo>& nodes);

// Slurm's forms: M, M:S, H:M:S, D-H, D-H:M and D-H:M:S. Throws UserError.
double parse_time_limit(const std::string& text);

}  // namespace vbench
