// The one door to the CUDA kernels.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <vbench/layout.hpp>

#include "nvidia/devices.hpp"

namespace vbench {

inline constexpr unsigned pack_bytes = 16;

enum class Indexing {
  packed,   // each thread loads `packs` packs of 16 bytes from each array before it uses any
  flat,     // one element a thread, on a 1D or 2D grid
  strided,  // threads loop over the array
};

struct Shape {
  Indexing indexing = Indexing::packed;
  unsigned block_x = 1;
  unsigned block_y = 1;
  unsigned grid_x = 1;
  unsigned grid_y = 1;
  unsigned packs = 1;  // 1, 2 or 4
  // Never used: it only limits the blocks on a multiprocessor.
  unsigned shared_bytes = 0;
};

// Arrays are aligned to pack_bytes.
struct Launch {
  Op op;
  Type type;
  const void* a;
  const void* b;
  // A reduction joins `out`, and resets `next_out` for the launch after, which saves a memset.
  void* out;
  void* next_out;
  std::uint64_t n;
  unsigned intensity;
};

cudaError_t launch_kernel(const Launch& launch, const Shape& shape, cudaStream_t stream);

// Iterations [first, end) of a loop, with its totals as `out` and `next_out` above.
struct LoopRange {
  std::uint64_t first, end;
  void* totals;
  void* next_totals;
};

// The arrays are as the kernel addresses them.
using LoopLauncher =
    std::function<cudaError_t(const Arrays&, LoopRange, const Shape&, cudaStream_t)>;

// These two throw Skipped or Refused.
void build_cuda_loop(const Case& c);
LoopLauncher load_cuda_loop(const Case& c, const Device& device);
// Of a loop that comes compiled.
const void* shipped_kernel(const std::string& name);

}  // namespace vbench
