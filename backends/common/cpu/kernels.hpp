// The tuned single-thread kernels, built once for each instruction set.
#pragma once

#include <vbench/ops.hpp>

#include "cpu/operands.hpp"

namespace vbench {

struct SimdKernel {
  TunedKernel* run = nullptr;
  const char* instruction_set = "";
};

// The others are textbook loops.
inline bool is_simd_variant(std::string_view variant) {
  return variant == "tuned" || variant == "simd";
}

// For the best instruction set that this CPU has.
SimdKernel simd_kernel(Op op, Type type);

}  // namespace vbench
