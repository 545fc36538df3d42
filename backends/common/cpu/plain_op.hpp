// One element of an op as `vbench emit` writes it for a CPU, for the compiler to vectorise.
#pragma once

#include <algorithm>
#include <vbench/ops.hpp>

namespace vbench {

// GCC vectorises around an inner loop only if that is sure to run.
constexpr unsigned plain_links(unsigned intensity) { return std::max(1U, intensity); }

// A chain takes four links a turn.
template <Op op, class T>
inline __attribute__((always_inline)) T plain_value(T a, T b, T s, unsigned links) {
  if constexpr (!is_chained<op>) return formula<op>(a, b, s);
  T chain = a;
#pragma GCC unroll 4
  for (unsigned link = 0; link < links; ++link) chain = formula<op>(a, chain, s);
  return chain;
}

}  // namespace vbench
