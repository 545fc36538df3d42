#pragma once

#include "loop/tree.hpp"

namespace vbench::loop {

// C statements over the index i, with or without their `for`. Throws Mistake.
Tree parse_body(std::string_view body);

}  // namespace vbench::loop
