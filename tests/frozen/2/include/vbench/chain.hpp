// The op `latency`. Array `a` holds a cycle of links in random order, and each link starts with the
// place of the next. `c` starts with the place where the last step ended, and the next begins.
#pragma once

#include <algorithm>
#include <cstdint>

namespace vbench::chain {

// In words from the start of the array, so that an address needs no arithmetic of its own.
using Place = std::uint32_t;
using Word = std::uint64_t;

// A CPU may fetch both lines of such a pair when one is asked for.
inline constexpr std::uint64_t link_bytes = 128;
// Enough to hide a kernel's launch. A prime, so that a step ends elsewhere than it began.
inline constexpr std::uint64_t loads_a_step = 131'071;

// The steps after which a cache holds what it would after any number of laps.
constexpr std::uint64_t warming_steps(std::uint64_t array_bytes, std::uint64_t cache_bytes) {
  return std::min(array_bytes, 4 * cache_bytes) / link_bytes / loads_a_step + 1;
}

}  // namespace vbench::chain
