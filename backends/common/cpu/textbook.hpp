// The loops as a textbook writes them.
#pragma once

#include <string>

#include "cpu/kernels.hpp"

namespace vbench {

inline Style style_of(const std::string& variant) {
  return variant == "atomic"     ? Style::atomic
         : variant == "critical" ? Style::critical
                                 : Style::naive;
}

// `variant` is naive or, for a sum, atomic or critical.
TextbookLoops textbook_loops(Op op, Type type, const std::string& variant);

}  // namespace vbench
