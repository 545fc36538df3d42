// Which instruction set the CPU's kernels use.
#pragma once

#include <span>
#include <string_view>
#include <vbench/backend.hpp>

namespace vbench {

// One that a backend builds loops for.
struct InstructionSet {
  std::string_view name;  // how Highway's name for it starts
  const char* flags;
};

// The best that this CPU has, or the one that VBENCH_SIMD names. Throws Skipped if it lacks that.
void choose_instruction_set(Notes& system);

// Highway's name for it.
const char* chosen_instruction_set();

// The last of `built` stands for any that is not among them.
const InstructionSet& chosen_among(std::span<const InstructionSet> built);

}  // namespace vbench
