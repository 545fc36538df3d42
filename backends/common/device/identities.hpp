#pragma once

#include <vbench/case.hpp>

namespace vbench {

// What the results of the case's reductions start from, as bytes.
inline std::string identities_of(const Case& c) {
  std::string bytes;
  with_type(c.type, [&]<class T>() {
    for (const Combiner combiner : c.combiners()) {
      with_reduction<T>(combiner, [&](auto reduction) {
        bytes.append(reinterpret_cast<const char*>(&reduction.identity), sizeof(T));
      });
    }
  });
  return bytes;
}

}  // namespace vbench
