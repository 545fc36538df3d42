#include "recipe.hpp"

#include "device/module_recipe.hpp"

namespace vbench {

Recipe sycl_recipe(const Case& c) {
  return module_recipe(c, "VBENCH_SYCL_COMPILER", relaxed_math,
                       "install DPC++, or load oneAPI's module");
}

}  // namespace vbench
