// Checks the values of each axis, expands ranges and gives each value one spelling.
#pragma once

#include <vbench/ops.hpp>

#include "report/model.hpp"

namespace vbench {

// For the axes whose values do not depend on the backend. `type` turns bytes into elements.
Strings axis_values(const Flags& flags, const Axis& axis, Type type = Type::f64);

// Those of `known` that the axis names, in the order given; the word all stands for `all`, if that
// is given.
Strings chosen_names(const Flags& flags, const std::string& axis, const Strings& known,
                     const std::optional<Strings>& all = {});

std::vector<Type> chosen_types(const Flags& flags);

}  // namespace vbench
