#pragma once

#include "loops/module.hpp"

namespace vbench {

Recipe sycl_recipe(const Case& c);

}  // namespace vbench
