// Where the calling thread runs, and where pages lie. All binding goes through here.
#pragma once

#include <vbench/abi.h>

#include <map>
#include <optional>

#include "system/topology.hpp"

namespace vbench {

Cpus current_affinity();
// The system may refuse, so results record the mask that really holds.
void set_affinity(const Cpus& cpus);
std::optional<std::uint32_t> current_cpu();

// For the threads that there are, and those that they start.
void set_process_affinity(const Cpus& cpus);
// Where any of its threads may run.
Cpus process_affinity();

using Nodes = std::vector<std::uint32_t>;

// Those with memory that this process may use.
Nodes allowed_memory_nodes();
// From now on, pages come from this one node or from these in turn, whatever a plugin would
// prefer. False, with errno set, if the system refuses.
bool bind_memory(const Nodes& nodes);
// From now on, a page stays where it is first touched. A policy of the user's is left alone.
void keep_pages_in_place();
// False where the NUMA system calls are forbidden, as in many containers.
bool may_place_memory();
// Adds a sample of the range's pages to the count of each node. Untouched ones lie nowhere.
void count_pages(const void* start, std::uint64_t bytes, std::map<unsigned, unsigned>& by_node);

// The same, for plugins. These cannot build a loop.
const vbench_services& binding_services();

}  // namespace vbench
