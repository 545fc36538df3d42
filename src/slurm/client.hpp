// Slurm's own commands. Errors carry Slurm's own words.
#pragma once

#include <set>

#include "base/text.hpp"

namespace vbench {

struct NodeInfo {
  std::string name;
  unsigned cpus = 0;
  unsigned gpus = 0;
  bool usable = true;  // not down or drained
};

bool slurm_installed();
// Of the named partition, else the default one; or of any, if `nodelist` picks them.
std::vector<NodeInfo> query_nodes(const std::string& partition, const std::string& nodelist);
// The most tasks in one array.
std::size_t query_array_limit();
// "NAME" or "NAME-INDEX" for each of this user's jobs that has not ended.
std::set<std::string> query_queue();
// Gives the job's id.
std::string submit_job(const Strings& arguments);

// The GPUs in a GRES field such as "gpu:a100:4(S:0-1),shard:8".
unsigned count_gpus(const std::string& gres);

}  // namespace vbench
