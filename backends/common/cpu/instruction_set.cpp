#include <hwy/highway.h>
#include <strings.h>

#include <cstdlib>
#include <string>
#include <vbench/errors.hpp>

#include "cpu/kernels.hpp"

namespace vbench {

void choose_instruction_set() {
  const char* wanted = std::getenv("VBENCH_SIMD");
  if (wanted == nullptr || *wanted == '\0') return;
  std::string names;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    // Highway has two portable targets, and builds the one that suits the compiler.
    const bool portable = target == HWY_SCALAR || target == HWY_EMU128;
    const char* name = portable ? "scalar" : hwy::TargetName(target);
    if (strcasecmp(name, wanted) == 0) return hwy::DisableTargets(~target);
    names += (names.empty() ? "" : ", ") + std::string(name);
  }
  throw Skipped("VBENCH_SIMD=" + std::string(wanted) + " is not to be had here; choose from " +
                names);
}

}  // namespace vbench
