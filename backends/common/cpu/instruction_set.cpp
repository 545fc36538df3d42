#include "cpu/instruction_set.hpp"

#include <hwy/highway.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vbench/errors.hpp>

#include "cpu/kernels.hpp"

namespace vbench {

static void obey_environment() {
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

void choose_instruction_set(Notes& system) {
  // A program is built for one instruction set, and need not ask.
  system.set("monitoring_seconds", host_seconds([&] {
               obey_environment();
               system.set("instruction_set", chosen_instruction_set());
             }));
}

const char* chosen_instruction_set() { return simd_kernel(Op::add, Type::f64).instruction_set; }

const InstructionSet& chosen_among(std::span<const InstructionSet> built) {
  return *std::find_if(built.begin(), built.end() - 1, [](const InstructionSet& set) {
    return std::string_view(chosen_instruction_set()).starts_with(set.name);
  });
}

}  // namespace vbench
