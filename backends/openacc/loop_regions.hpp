// The regions of regions.cpp, for any loop.
#pragma once

#include "gang_totals.hpp"
#include "loop_call.hpp"
#include "loops/math.hpp"

namespace vbench::element {

// Each row loads before any stores, which the compiler cannot arrange: the arrays may overlap.
template <class Loop, unsigned length, unsigned row = 0>
VBENCH_INLINE void process_rows(const DataOf<Loop>& data, Count first, Partials<Loop>& own) {
  const MadeBy<Loop> made = made_at<Loop>(data, first + row * length);
  if constexpr (row + 1 < acc::elements_a_lane)
    process_rows<Loop, length, row + 1>(data, first, own);
  store<Loop>(data, first + row * length, made);
  own.join(made.terms);
}

// `data` is a copy, so that no store can be taken to change it.
template <class Loop, unsigned length>
VBENCH_INLINE Partials<Loop> process_lane(const DataOf<Loop> data, Count lane, Count n) {
  Partials<Loop> own;
  const Count first = acc::first_of_lane<length>(lane);
  if (first + (acc::elements_a_lane - 1) * length < n) {
    process_rows<Loop, length>(data, first, own);
  } else {
    for (Count i = first; i < n; i += length) iterate<Loop>(data, i, own);
  }
  return own;
}

// A loop with reductions, for total_of_gangs().
template <class Loop>
struct LoopTerms {
  using Totals = Partials<Loop>;

  DataOf<Loop> data;
  Count n;
  Count gangs;

  template <unsigned length>
  [[nodiscard]] VBENCH_INLINE Totals at_lane(Count lane) const {
    return process_lane<Loop, length>(data, lane, n);
  }
};

template <class Loop, unsigned length>
void run_tuned(const acc::LoopCall& call) {
  const DataOf<Loop> data = data_from<Loop>(*call.data);
  const Count n = call.n;
  const int gangs = call.gangs;
  if constexpr (Loop::Totals::size > 0) {
    const LoopTerms<Loop> terms{data, n, static_cast<Count>(gangs)};
    acc::total_of_gangs<length>(terms, n).write_to(call.totals);
  } else {
    const Count lanes = acc::lanes_for<length>(n);
#pragma acc parallel loop gang vector num_gangs(gangs) vector_length(length) copyin(data)
    for (Count lane = 0; lane < lanes; ++lane) process_lane<Loop, length>(data, lane, n);
  }
}

template <class Loop>
VBENCH_INLINE Partials<Loop> process_one(const DataOf<Loop>& data, Count i) {
  Partials<Loop> own;
  iterate<Loop>(data, i, own);
  return own;
}

// A reduction clause orders what it is given, and a sum of integers must wrap.
template <class T, int slot, class... Totals>
auto variable_for(List<Totals...> /*totals*/) {
  constexpr bool adds[] = {Totals::adds...};
  constexpr T identities[] = {Totals::identity...};
  if constexpr (adds[slot]) {
    return identities[slot];
  } else {
    return ordered(identities[slot]);
  }
}

template <class Loop, class Variable>
VBENCH_INLINE Variable joined(int slot, Variable variable, const Partials<Loop>& own) {
  using T = typename Loop::Value;
  Loop::Totals::each([&](auto total, int each) VBENCH_INLINED {
    if (each == slot)
      variable = static_cast<Variable>(total.combine(static_cast<T>(variable), own.values[slot]));
  });
  return variable;
}

template <class Regions, unsigned... lengths>
void run_style(const acc::LoopCall& call) {
  if (call.style == acc::Style::naive) return Regions::naive(call);
  if (call.style == acc::Style::kernels) return Regions::kernels(call);
  ((call.vector_length == lengths ? run_tuned<typename Regions::L, lengths>(call) : void()), ...);
}

}  // namespace vbench::element

// A clause must name each variable and spell its operator out, so the regions are a macro.
#define VBENCH_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define VBENCH_ACC(...) VBENCH_PRAGMA(acc __VA_ARGS__)
#define VBENCH_DECLARE(slot, op) \
  auto total##slot = variable_for<typename L::Value, slot>(typename L::Totals{});
#define VBENCH_CLAUSE(slot, op) reduction(op : total##slot)
#define VBENCH_JOIN(slot, op) total##slot = joined(slot, total##slot, own);
#define VBENCH_RETURN(slot, op) static_cast<typename L::Value*>(call.totals)[slot] = total##slot;

#define VBENCH_REGION(totals, ...)                                    \
  DataOf<L> data = data_from<L>(*call.data);                          \
  const Count n = call.n;                                             \
  totals(VBENCH_DECLARE);                                             \
  VBENCH_ACC(__VA_ARGS__ copyin(data) totals(VBENCH_CLAUSE))          \
  for (Count i = 0; i < n; ++i) {                                     \
    [[maybe_unused]] const Partials<L> own = process_one<L>(data, i); \
    totals(VBENCH_JOIN);                                              \
  }                                                                   \
  totals(VBENCH_RETURN);

#define VBENCH_EXPORT_LOOP(symbol, Loop, totals)                                             \
  struct symbol##_regions {                                                                  \
    using L = Loop;                                                                          \
    static void naive(const acc::LoopCall& call) { VBENCH_REGION(totals, parallel loop) }    \
    static void kernels(const acc::LoopCall& call) {                                         \
      VBENCH_REGION(totals, kernels loop independent)                                        \
    }                                                                                        \
  };                                                                                         \
  extern "C" __attribute__((visibility("default"))) void symbol(const acc::LoopCall& call) { \
    run_style<symbol##_regions, 32, 64, 128, acc::longest_loop_vector>(call);                \
  }
