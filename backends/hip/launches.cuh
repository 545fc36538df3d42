// The cuda backend's kernels for any loop, launched through HIP.
#pragma once

#include "cuda/loop_kernels.cuh"
#include "device/call.hpp"
#include "launching.hpp"

namespace vbench::element {

template <class Loop, Indexing indexing, int packs = 0>
__global__ void __launch_bounds__(max_block) step(const DataOf<Loop> data, const Range range) {
  if constexpr (indexing == Indexing::packed) packed<Loop, packs>(data, range);
  if constexpr (indexing == Indexing::flat) flat<Loop>(data, range);
  if constexpr (indexing == Indexing::strided) strided<Loop>(data, range);
}

template <class Loop>
void run(const Call& call) {
  using enum Indexing;
  const Shape& shape = call.shape;
  auto& launching = *static_cast<hip::Launching*>(call.context);
  const auto kernel = shape.indexing == flat      ? step<Loop, flat>
                      : shape.indexing == strided ? step<Loop, strided>
                      : shape.packs == 1          ? step<Loop, packed, 1>
                      : shape.packs == 2          ? step<Loop, packed, 2>
                                                  : step<Loop, packed, 4>;
  kernel<<<dim3(shape.grid_x, shape.grid_y), dim3(shape.block_x, shape.block_y), shape.shared_bytes,
           launching.stream>>>(data_from<Loop>(*call.data),
                               Range{0, call.n, call.totals, launching.next_totals});
  launching.error = hipGetLastError();
}

}  // namespace vbench::element

#define VBENCH_EXPORT_LOOP(symbol, Loop, totals) \
  VBENCH_EXPORTED void symbol(const Call& call) { run<Loop>(call); }
