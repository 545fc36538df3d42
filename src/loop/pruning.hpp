// Drops what no result needs, so that it is neither allocated nor counted.
#pragma once

#include "loop/tree.hpp"

namespace vbench::loop {

// For each node, whether it reaches a write or a reduction.
std::vector<bool> live_nodes(const Tree& tree);
Tree pruned(const Tree& tree, const std::vector<bool>& live);

}  // namespace vbench::loop
