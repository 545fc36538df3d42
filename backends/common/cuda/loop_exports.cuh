// Gives each kernel of a loop a name that the driver can look up.
#pragma once

#include "cuda/loop_kernels.cuh"

#ifndef VBENCH_KERNEL_DEFINED
#define VBENCH_KERNEL_DEFINED(name)
#endif

#define VBENCH_KERNEL(name, Loop, ...)                    \
  extern "C" __global__ void __launch_bounds__(max_block) \
      name(const DataOf<Loop> data, const Range range) {  \
    __VA_ARGS__(data, range);                             \
  }                                                       \
  VBENCH_KERNEL_DEFINED(name)

#define VBENCH_EXPORT_LOOP(symbol, Loop, totals)         \
  VBENCH_KERNEL(symbol##_packed1, Loop, packed<Loop, 1>) \
  VBENCH_KERNEL(symbol##_packed2, Loop, packed<Loop, 2>) \
  VBENCH_KERNEL(symbol##_packed4, Loop, packed<Loop, 4>) \
  VBENCH_KERNEL(symbol##_flat, Loop, flat<Loop>)         \
  VBENCH_KERNEL(symbol##_strided, Loop, strided<Loop>)
