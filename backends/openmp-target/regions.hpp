// Target regions for any loop. A call's context is the device's number.
#pragma once

#include "device/call.hpp"
#include "lanes.hpp"
#include "lone_warps.hpp"
#include "loops/clauses.hpp"

namespace vbench::element {

template <class Regions, unsigned packs>
void run_in_rows(const Call& call) {
#ifdef VBENCH_THREADS_ARE_WARPS
  if (call.shape.indexing == Indexing::strided && call.shape.block_x == 1)
    return run_in_lone_warps<typename Regions::L, packs>(call);
#endif
  Regions::template in_rows<packs>(call);
}

template <class Regions>
void run_shape(const Call& call) {
#ifndef VBENCH_PLAIN_REGIONS_ALONE
  if (call.shape.indexing != Indexing::flat) {
    if (call.shape.packs == 4) return run_in_rows<Regions, 4>(call);
    return run_in_rows<Regions, 2>(call);
  }
#endif
  Regions::plain(call);
}

}  // namespace vbench::element

// GCC needs the `simd` to use more than one lane of a warp. It would let all lanes share a variable
// of the loop's body whose address is passed on, so `own` is private by a clause.
#define VBENCH_REGION(totals, count, process, ...)                                   \
  DataOf<L> data = data_from<L>(*call.data);                                         \
  const Count n = call.n;                                                            \
  const Count end = count;                                                           \
  const int number = *static_cast<const int*>(call.context);                         \
  Partials<L> own;                                                                   \
  totals(VBENCH_DECLARE);                                                            \
  VBENCH_OMP(target teams distribute parallel for simd device(number) map(to : data)        \
                 private(own) __VA_ARGS__ totals(VBENCH_CLAUSE))                     \
  for (Count i = 0; i < end; ++i) {                                                  \
    process;                                                                         \
    totals(VBENCH_JOIN);                                                             \
  }                                                                                  \
  totals(VBENCH_RETURN);
#define VBENCH_OMP(...) VBENCH_PRAGMA(omp __VA_ARGS__)

#define VBENCH_REGIONS(Name, totals)                                 \
  template <class Loop>                                              \
  struct Name {                                                      \
    using L = Loop;                                                  \
    static void plain(const Call& call) {                            \
      VBENCH_REGION(totals, n, process_iteration<L>(data, i, own), ) \
    }                                                                \
    template <unsigned packs>                                        \
    static void in_rows(const Call& call) {                          \
      const int teams = static_cast<int>(call.shape.grid_x);         \
      const int threads = static_cast<int>(call.shape.block_x);      \
      VBENCH_REGION(totals, (lanes_for<L, packs>(call.shape, n)),    \
                    (process_lane<L, packs>(data, i, end, n, own)),  \
                    num_teams(teams) thread_limit(threads))          \
    }                                                                \
  };

#define VBENCH_EXPORT_LOOP(symbol, Loop, totals) \
  VBENCH_REGIONS(symbol##_regions, totals)       \
  VBENCH_EXPORTED void symbol(const Call& call) { run_shape<symbol##_regions<Loop>>(call); }

#define VBENCH_NO_TOTAL(each)
#define VBENCH_ONE_SUM(each) each(0, +)
#define VBENCH_ONE_MAXIMUM(each) each(0, max)
#define VBENCH_ONE_MINIMUM(each) each(0, min)

namespace vbench::element {

VBENCH_REGIONS(MapRegions, VBENCH_NO_TOTAL)
VBENCH_REGIONS(SumRegions, VBENCH_ONE_SUM)
VBENCH_REGIONS(MaximumRegions, VBENCH_ONE_MAXIMUM)
VBENCH_REGIONS(MinimumRegions, VBENCH_ONE_MINIMUM)

template <class L>
MapRegions<L> regions_for(List<>);
template <class L, class T>
SumRegions<L> regions_for(List<Sum<T>>);
template <class L, class T>
MaximumRegions<L> regions_for(List<Maximum<T>>);
template <class L, class T>
MinimumRegions<L> regions_for(List<Minimum<T>>);

// For the ops, which have one total at most.
template <class Loop>
void run(const Call& call) {
  run_shape<decltype(regions_for<Loop>(typename Loop::Totals{}))>(call);
}

}  // namespace vbench::element
