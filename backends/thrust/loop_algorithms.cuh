// Any loop in Thrust's algorithms.
#pragma once

// Reading Thrust's headers is most of a build, so a loop gets only those that it needs.
#define CCCL_DISABLE_NVTX
#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_BF16_SUPPORT
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/system/cuda/execution_policy.h>
#ifndef VBENCH_NO_REDUCTION
#include <thrust/transform_reduce.h>
#endif

#include <string>

#include "loop_call.hpp"
#include "loops/math.hpp"

namespace vbench::element {

template <class Loop>
struct Iteration {
  DataOf<Loop> data;

  __host__ __device__ Partials<Loop> operator()(Count i) const {
    Partials<Loop> terms;
    const MadeBy<Loop> made = made_at<Loop>(data, i);
    store<Loop>(data, i, made);
    for (int slot = 0; slot < Loop::Totals::size; ++slot) terms.values[slot] = made.terms[slot];
    return terms;
  }
};

template <class Loop>
struct Join {
  __host__ __device__ Partials<Loop> operator()(Partials<Loop> left,
                                                const Partials<Loop>& right) const {
    left.join(right.values);
    return left;
  }
};

template <class Loop>
const char* run_algorithm(const AnyData& any, Count n, [[maybe_unused]] void* totals) try {
  const Iteration<Loop> iteration{data_from<Loop>(any)};
  const thrust::counting_iterator<long long> first(0);
  if constexpr (Loop::Totals::size == 0) {
    thrust::for_each_n(thrust::cuda::par, first, static_cast<long long>(n), iteration);
  } else {
#ifndef VBENCH_NO_REDUCTION
    thrust::transform_reduce(thrust::cuda::par, first, first + n, iteration, Partials<Loop>{},
                             Join<Loop>{})
        .write_to(totals);
#endif
  }
  return nullptr;
} catch (const std::exception& error) {
  static std::string fault;
  return (fault = error.what()).c_str();
}

}  // namespace vbench::element

#define VBENCH_EXPORT_LOOP(symbol, Loop, totals_of)                                             \
  extern "C" __attribute__((visibility("default"))) const char* symbol(const AnyData& data,     \
                                                                       Count n, void* totals) { \
    return run_algorithm<Loop>(data, n, totals);                                                \
  }
