// For a source of the target that vbench_module_kernels() in CMake was given.
#pragma once

#include "loops/module.hpp"

namespace vbench {

namespace embedded {
extern const std::string_view module_kernels;
}

// `variable` names another compiler, and `fast_math` is the flags for --math fast.
inline Recipe module_recipe(const Case& c, const char* variable, const char* fast_math,
                            const char* remedy) {
  return {VBENCH_MODULE_NAME,
          embedded::module_kernels,
          VBENCH_MODULE_COMPILER,
          variable,
          std::string(VBENCH_MODULE_FLAGS) + (has_fast_math(c) ? fast_math : ""),
          remedy,
          VBENCH_MODULE_SUFFIX};
}

}  // namespace vbench
