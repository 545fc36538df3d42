// Any loop as `vbench emit` writes it for a CPU: left to the compiler's vectoriser, with no blocks,
// streaming stores or prefetching.
#pragma once

#include "cpu/operands.hpp"
#include "loops/math.hpp"

namespace vbench::element {

// A reduction clause orders what it is given. A long sum in f32 would stop growing.
template <class T, int slot, class... Totals>
auto plain_total(List<Totals...> /*totals*/) {
  constexpr bool adds[] = {Totals::adds...};
  constexpr T identities[] = {Totals::identity...};
  if constexpr (!adds[slot]) {
    return ordered(identities[slot]);
  } else if constexpr (is_integer<T>) {
    return T{0};
  } else {
    return 0.0;
  }
}

template <class Loop, class... Variables>
VBENCH_INLINE void iterate_plainly(const DataOf<Loop>& data, Count i, Variables&... variables) {
  const MadeBy<Loop> made = made_at<Loop>(data, i);
  store<Loop>(data, i, made);
  [[maybe_unused]] int slot = 0;
  [&]<class... Totals>(List<Totals...>) VBENCH_INLINED {
    [[maybe_unused]] const auto join = [&](auto total, auto& variable) VBENCH_INLINED {
      using T = typename Loop::Value;
      if constexpr (decltype(total)::adds) {
        variable += made.terms[slot++];
      } else {
        variable = ordered(total.combine(static_cast<T>(variable), made.terms[slot++]));
      }
    };
    (join(Totals{}, variables), ...);
  }(typename Loop::Totals{});
}

}  // namespace vbench::element

// A clause must name each variable and spell its operator out, so the loop is a macro.
#define VBENCH_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define VBENCH_SIMD(...) VBENCH_PRAGMA(omp simd __VA_ARGS__)
#define VBENCH_DECLARE(slot, op) \
  auto total##slot = plain_total<typename L::Value, slot>(typename L::Totals{});
#define VBENCH_CLAUSE(slot, op) reduction(op : total##slot)
#define VBENCH_PASS(slot, op) , total##slot
#define VBENCH_RETURN(slot, op) \
  static_cast<typename L::Value*>(x.out)[slot] = static_cast<typename L::Value>(total##slot);

#define VBENCH_PLAIN_LOOP(name, Loop, totals)                                              \
  static void name(const Operands& x) {                                                    \
    using L = Loop;                                                                        \
    const DataOf<L> data = data_from<L>(*x.data);                                          \
    const Count end = x.first + x.n;                                                       \
    totals(VBENCH_DECLARE);                                                                \
    VBENCH_SIMD(totals(VBENCH_CLAUSE))                                                     \
    for (Count i = x.first; i < end; ++i) iterate_plainly<L>(data, i totals(VBENCH_PASS)); \
    totals(VBENCH_RETURN);                                                                 \
  }
