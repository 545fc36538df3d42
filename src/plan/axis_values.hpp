// Checks the values of each axis, expands ranges and gives each value one spelling.
#pragma once

#include <vbench/ops.hpp>

#include "report/model.hpp"

namespace vbench {

// For the axes whose values do not depend on the backend. `type` turns bytes into elements.
Strings axis_values(const Flags& flags, const std::string& axis, Type type = Type::f64);

// Those of `known` that the axis names, in the order given; `all` is all of them.
Strings chosen_names(const Flags& flags, const std::string& axis, const Strings& known);

std::vector<Op> chosen_ops(const Flags& flags);
std::vector<Type> chosen_types(const Flags& flags);

}  // namespace vbench
