// Where the calling thread runs, and where pages lie. All binding goes through here.
#pragma once

#include <vbench/abi.h>

#include <optional>

#include "system/topology.hpp"

namespace vbench {

Cpus current_affinity();
// The system may refuse, so results record the mask that really holds.
void set_affinity(const Cpus& cpus);
std::optional<std::uint32_t> current_cpu();

// The same, for plugins. These cannot build a loop.
const vbench_services& binding_services();

}  // namespace vbench
