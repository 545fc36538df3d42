// The tuned single-thread kernels, built once for each instruction set.
#pragma once

#include <cstdint>
#include <vbench/ops.hpp>

namespace vbench {

struct Operands {
  const void* a = nullptr;
  const void* b = nullptr;
  void* out = nullptr;  // may be `b`; one element for a reduction
  std::uint64_t n = 0;
  unsigned intensity = 0;
};

// How a kernel walks through memory.
struct Walk {
  bool streaming_stores = false;  // past the cache, which saves reading each line first
  unsigned streams = 1;           // distant parts in turn, which keeps more misses in flight
  unsigned prefetch_bytes = 0;    // how far ahead; 0 leaves it to the hardware
};

struct SimdKernel {
  void (*run)(const Operands&, const Walk&) = nullptr;
  const char* instruction_set = "";
};

// For the best instruction set that this CPU has.
SimdKernel simd_kernel(Op op, Type type);

// Applies VBENCH_SIMD, which names one instruction set. Throws Skipped if this CPU lacks it.
void choose_instruction_set();

}  // namespace vbench
