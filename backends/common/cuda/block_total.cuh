// Joins a value from each thread of a block to a total in memory. `Total` has identity, adds and
// combine(). NVRTC compiles this too, so it uses no standard header.
#pragma once

namespace vbench {

inline constexpr int max_block = 1024;

// AMD's wavefronts have 32 or 64 lanes, by the GPU, and their shuffles take no mask.
#ifdef __HIP_PLATFORM_AMD__
inline __device__ unsigned warp_lanes() { return warpSize; }
template <class T>
__device__ T from_later_lane(T value, unsigned offset, unsigned /*active*/) {
  return __shfl_down(value, offset);
}
#else
inline __device__ unsigned warp_lanes() { return 32; }
template <class T>
__device__ T from_later_lane(T value, unsigned offset, unsigned active) {
  return __shfl_down_sync(0xffffffffU >> (32 - active), value, offset);
}
#endif

// Lane 0 gets the total of the first `active` lanes.
template <class Total, class T>
__device__ T warp_total(T value, unsigned lane, unsigned active) {
  for (unsigned offset = warp_lanes() / 2; offset > 0; offset /= 2) {
    const T other = from_later_lane(value, offset, active);
    if (lane + offset < active) value = Total::combine(value, other);
  }
  return value;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
inline constexpr bool adds_doubles_atomically = false;  // before Pascal
#else
inline constexpr bool adds_doubles_atomically = true;
#endif

template <class Total, class Word, class T>
__device__ void combine_as_word(T* total, T value) {
  Word* const word = reinterpret_cast<Word*>(total);
  if constexpr (Total::adds && T(0.5) == T(0)) {
    atomicAdd(word, Word{value});
  } else if constexpr (Total::adds && (sizeof(T) == 4 || adds_doubles_atomically)) {
    atomicAdd(total, value);
  } else {
    for (Word expected = *static_cast<volatile Word*>(word);;) {
      T combined;
      memcpy(&combined, &expected, sizeof combined);
      combined = Total::combine(combined, value);
      Word wanted;
      memcpy(&wanted, &combined, sizeof wanted);
      // Most blocks leave an extreme as it is.
      const Word found =
          !Total::adds && wanted == expected ? expected : atomicCAS(word, expected, wanted);
      if (found == expected) break;
      expected = found;
    }
  }
}

// It also resets `next_total` for the launch after, which saves a memset. CUB's block reduce needs
// the block's shape at compile time, and --block may be anything.
template <class Total, class T>
__device__ void join_total(T value, T* total, T* next_total) {
  __shared__ T warp_totals[max_block / 32];
  const unsigned threads = blockDim.x * blockDim.y;
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  const unsigned lanes = warp_lanes();
  const unsigned lane = thread % lanes;
  value = warp_total<Total>(value, lane, min(lanes, threads - (thread - lane)));
  if (threads > lanes) {
    if (lane == 0) warp_totals[thread / lanes] = value;
    __syncthreads();
    if (thread < lanes) {
      value = warp_total<Total>(thread * lanes < threads ? warp_totals[thread] : T{Total::identity},
                                lane, lanes);
    }
  }
  if (thread != 0) return;
  if constexpr (sizeof(T) == 8) {
    combine_as_word<Total, unsigned long long>(total, value);
  } else {
    combine_as_word<Total, unsigned>(total, value);
  }
  if (blockIdx.x == 0 && blockIdx.y == 0) *next_total = Total::identity;
}

}  // namespace vbench
