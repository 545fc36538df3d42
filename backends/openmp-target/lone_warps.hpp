// A region for GCC whose teams are one warp each. In GCC's runtime, a team with `parallel` or with
// a limit of its own calls the device's malloc, which takes most of a millisecond a region.
#pragma once

#ifdef VBENCH_THREADS_ARE_WARPS
#include <vector>

#include "device/call.hpp"
#include "lanes.hpp"

namespace vbench::element {

// The host joins the lanes' totals, since with a reduction clause all teams contend for one.
template <class Loop, unsigned packs>
void run_in_lone_warps(const Call& call) {
  DataOf<Loop> data = data_from<Loop>(*call.data);
  const Count n = call.n;
  const Count lanes = lanes_for<Loop, packs>(call.shape, n);
  const int number = *static_cast<const int*>(call.context);
  const int teams = static_cast<int>(call.shape.grid_x);
  const Count count = Loop::Totals::size > 0 ? lanes : 0;
  std::vector<Partials<Loop>> partials(count);
  Partials<Loop>* const of_lanes = partials.data();
  Partials<Loop> own;
#pragma omp target device(number) thread_limit(1) map(to : data) map(from : of_lanes[:count])
#pragma omp teams distribute simd num_teams(teams) private(own)
  for (Count lane = 0; lane < lanes; ++lane) {
    process_lane<Loop, packs>(data, lane, lanes, n, own);
    if constexpr (Loop::Totals::size > 0) of_lanes[lane] = own;
  }
  Partials<Loop> total;
  for (const Partials<Loop>& partial : partials) total.join(partial.values);
  total.write_to(call.totals);
}

}  // namespace vbench::element
#endif
