#pragma once

#include <vbench/case.hpp>

#include "loop/definition.hpp"

namespace vbench::loop {

// Why iteration i has no value to check, with a --let that avoids it if one is found.
std::string explain_undefined(const Definition& definition, const Case& c, std::uint64_t seed,
                              std::uint64_t i);

}  // namespace vbench::loop
