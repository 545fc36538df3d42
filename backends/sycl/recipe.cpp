#include "recipe.hpp"

#include "device/module_recipe.hpp"

namespace vbench {

Recipe sycl_recipe(const Case& c) {
  Recipe recipe = module_recipe(c, "VBENCH_SYCL_COMPILER", relaxed_math,
                                "install DPC++, or load oneAPI's module");
  if (c.loop && !is_shipped(c)) {
    const std::size_t id = std::hash<std::string>{}(c.loop->source + recipe.flags);
    recipe.flags += " -DVBENCH_MODULE_ID=" + std::to_string(id) + "U";
  }
  return recipe;
}

}  // namespace vbench
