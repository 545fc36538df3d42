// Finds the rounds of two recordings that lie far from the others of their own.
#pragma once

#include "stats/summary.hpp"

namespace vbench {

struct Sides {
  Samples base;
  Samples next;
};

// Leaves out at most a fifth of each side, and from the same end of both. Were it the slowest of
// one and the fastest of the other, a case that flips between two speeds would seem to have
// changed.
Sides without_strays(const Sides& sides);

}  // namespace vbench
