// C++ for one iteration of a loop, in the terms of backends/common/loops/element.hpp. It holds no
// text of the user's, not even a name.
#pragma once

#include "loop/definition.hpp"

namespace vbench::loop {

// What a built module calls the loop's kernels.
std::string symbol_of(const Definition& definition, Type type);
std::string source_of(const Definition& definition, Type type);
// For a backend whose kernels are in a dialect of C. A function is called as math_NAME.
std::string statements_in_c(const Tree& tree);
// Of every shipped loop, in every type.
std::string shipped_source();

}  // namespace vbench::loop
