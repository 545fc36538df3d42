// The regions of regions.cpp, for any loop.
#pragma once

#include "device/rows.hpp"
#include "gang_totals.hpp"
#include "loop_call.hpp"
#include "loops/clauses.hpp"

namespace vbench::element {

template <class Loop, unsigned length>
VBENCH_INLINE Partials<Loop> process_lane(const DataOf<Loop> data, Count lane, Count n) {
  return process_column<Loop, acc::elements_a_lane>(data, acc::first_of_lane<length>(lane), length,
                                                    n);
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

template <class Regions, unsigned... lengths>
void run_style(const acc::LoopCall& call) {
  if (call.style == acc::Style::naive) return Regions::naive(call);
  if (call.style == acc::Style::kernels) return Regions::kernels(call);
  ((call.vector_length == lengths ? run_tuned<typename Regions::L, lengths>(call) : void()), ...);
}

}  // namespace vbench::element

#define VBENCH_ACC(...) VBENCH_PRAGMA(acc __VA_ARGS__)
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
