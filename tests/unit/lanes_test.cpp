// The lanes of openmp-target as GCC builds them for a GPU, one after another on the host.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <vector>

#define VBENCH_THREADS_ARE_WARPS
#include "../../backends/openmp-target/lanes.hpp"

namespace vbench::element {
namespace {

// Counts each element's visits in its place, and all visits in the total.
struct CountVisits {
  using Value = i64;
  using Reads = List<At<0, 1, 0>>;
  using Writes = Reads;
  using Totals = List<Sum<Value>>;
  static constexpr int scalar_count = 0;

  static void compute(const Value* in, const Value* /*scalars*/, Count /*i*/,
                      Made<Value, Writes, Totals>& made) {
    made.out[0] = in[0] + 1;
    made.terms[0] = 1;
  }
};

template <unsigned packs>
void assert_each_is_visited_once(const Shape& shape, Count n) {
  std::vector<i64> visits(n);
  const DataOf<CountVisits> data{{visits.data()}, {}};
  const Count lanes = lanes_for<CountVisits, packs>(shape, n);
  Partials<CountVisits> total;
  for (Count lane = 0; lane < lanes; ++lane) {
    Partials<CountVisits> own;
    process_lane<CountVisits, packs>(data, lane, lanes, n, own);
    total.join(own.values);
  }
  RC_ASSERT(total.values[0] == n);
  RC_ASSERT(std::ranges::all_of(visits, [](i64 count) { return count == 1; }));
}

RC_GTEST_PROP(Lanes, VisitEachElementOnceWhateverTheTeams, ()) {
  const Shape shape{.indexing = *rc::gen::element(Indexing::packed, Indexing::strided),
                    .block_x = *rc::gen::inRange(1U, 9U),
                    .grid_x = *rc::gen::inRange(1U, 6U)};
  const Count n = *rc::gen::inRange<Count>(1, 30'000);
  assert_each_is_visited_once<2>(shape, n);
  assert_each_is_visited_once<4>(shape, n);
}

}  // namespace
}  // namespace vbench::element
