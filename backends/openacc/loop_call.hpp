// What a module that was built from loop_regions.hpp exports, and what the built-in regions share.
#pragma once

#include "loops/element.hpp"

namespace vbench::acc {

enum class Style { tuned, naive, kernels };

// How many elements a lane of `tuned` loads before it uses any.
inline constexpr unsigned elements_a_lane = 8;

// A lane of a user's loop may need all of its 255 registers, and a gang has 65536.
inline constexpr unsigned longest_loop_vector = 256;

// A tile holds elements_a_lane rows, each as long as the vector, so that accesses are contiguous.
template <unsigned length>
VBENCH_INLINE element::Count first_of_lane(element::Count lane) {
  return lane / length * (length * elements_a_lane) + lane % length;
}

template <unsigned length>
element::Count lanes_for(element::Count n) {
  constexpr element::Count tile = length * elements_a_lane;
  return (n + tile - 1) / tile * length;
}

struct LoopCall {
  const element::AnyData* data;  // as the device addresses the arrays
  element::Count n;
  void* totals;  // on the host
  Style style;
  unsigned vector_length;
  int gangs;
};

using LoopRegions = void(const LoopCall&);

}  // namespace vbench::acc
