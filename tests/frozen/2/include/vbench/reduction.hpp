// How a reduction joins its terms, for host, CUDA and OpenACC code.
#pragma once

#include <limits>
#include <type_traits>

#if defined(__CUDACC__) || defined(__HIP__)
#define VBENCH_FORMULA __host__ __device__ __forceinline__
#else
#define VBENCH_FORMULA inline __attribute__((always_inline))
#endif

namespace vbench {

enum class Combiner : unsigned { none, sum, maximum, minimum };

template <Combiner combiner, class T>
struct Reduction {
  static constexpr bool adds = combiner == Combiner::sum || combiner == Combiner::none;

  // Integers are held unsigned, so that sums wrap, but they are ordered as signed.
  using Value = typename std::conditional_t<std::is_integral_v<T> && !adds, std::make_signed<T>,
                                            std::type_identity<T>>::type;

  using Limits = std::numeric_limits<Value>;
  static constexpr Value highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr Value lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  static constexpr T identity = static_cast<T>(adds                            ? Value{0}
                                               : combiner == Combiner::maximum ? lowest
                                                                               : highest);

  static VBENCH_FORMULA T combine(T total, T term) {
    if constexpr (adds) {
      return total + term;
    } else {
      const bool is_greater = static_cast<Value>(term) > static_cast<Value>(total);
      return is_greater == (combiner == Combiner::maximum) ? term : total;
    }
  }
};

// Calls `f` with the Reduction of a combiner that is known only at run time.
template <class T, class F>
void with_reduction(Combiner combiner, F&& f) {
  if (combiner == Combiner::maximum) return f(Reduction<Combiner::maximum, T>{});
  if (combiner == Combiner::minimum) return f(Reduction<Combiner::minimum, T>{});
  f(Reduction<Combiner::sum, T>{});
}

}  // namespace vbench

// A directive must spell its operator out. This gives LOOP(+), LOOP(max) or LOOP(min).
#define VBENCH_WITH_OPERATOR(combiner, LOOP)                        \
  if constexpr ((combiner) == ::vbench::Combiner::maximum) {        \
    LOOP(max)                                                       \
  } else if constexpr ((combiner) == ::vbench::Combiner::minimum) { \
    LOOP(min)                                                       \
  } else {                                                          \
    LOOP(+)                                                         \
  }
