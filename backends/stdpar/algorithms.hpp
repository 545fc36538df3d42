// Any loop through the standard's parallel algorithms.
#pragma once

#include <algorithm>
#include <execution>
#include <functional>
#include <numeric>

#include "device/call.hpp"
#include "device/rows.hpp"

#ifdef _PSTL_PAR_BACKEND_SERIAL
#error "the standard library did not find oneTBB's headers, and would use one thread"
#endif

namespace vbench::element {

// The iterators of std::views::iota count as input iterators, which libstdc++ runs in one thread.
struct Counter {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = Count;
  using difference_type = std::ptrdiff_t;
  using pointer = const Count*;
  using reference = Count;

  Count value = 0;

  Count operator*() const { return value; }
  Count operator[](difference_type offset) const { return value + offset; }
  Counter& operator++() { return *this += 1; }
  Counter& operator--() { return *this += -1; }
  Counter& operator+=(difference_type offset) { return *this = *this + offset; }
  Counter operator+(difference_type offset) const { return {value + offset}; }
  Counter operator-(difference_type offset) const { return {value - offset}; }
  difference_type operator-(Counter other) const { return value - other.value; }
  auto operator<=>(const Counter&) const = default;
};

// `work(k)` gives the Partials of item k.
template <class Loop, class Policy, class Work>
void over_items(const Policy& policy, Count items, void* totals, Work work) {
  if constexpr (Loop::Totals::size == 0) {
    std::for_each_n(policy, Counter{}, items, work);
  } else {
    const auto joined = [](Partials<Loop> left, const Partials<Loop>& right) {
      left.join(right.values);
      return left;
    };
    std::transform_reduce(policy, Counter{}, Counter{items}, Partials<Loop>{}, joined, work)
        .write_to(totals);
  }
}

// The library vectorises no reduction but a plain sum, so each lane keeps totals of its own.
template <class Loop>
__attribute__((flatten)) Partials<Loop> process_stretch(const DataOf<Loop> data, Count first,
                                                        Count end) {
  constexpr Count lanes = Loop::Totals::size > 0 ? 64 / sizeof(typename Loop::Value) : 1;
  Partials<Loop> own[lanes];
  if constexpr (lanes == 1) {
    std::for_each(std::execution::unseq, Counter{first}, Counter{end},
                  [&](Count i) { process_one<Loop>(data, i); });
  } else {
    for (; first + lanes <= end; first += lanes) {
      std::for_each_n(std::execution::unseq, Counter{}, lanes,
                      [&](Count lane) { iterate<Loop>(data, first + lane, own[lane]); });
    }
    for (; first < end; ++first) iterate<Loop>(data, first, own[0]);
    for (Count lane = 1; lane < lanes; ++lane) own[0].join(own[lane].values);
  }
  return own[0];
}

// With a flat shape, the library gets the iterations; or else a stretch for each of the grid.
template <class Loop>
void run(const Call& call) {
  const DataOf<Loop> data = data_from<Loop>(*call.data);
  const Count n = call.n;
  if (call.shape.indexing == Indexing::flat) {
    return over_items<Loop>(std::execution::par_unseq, n, call.totals,
                            [data](Count i) { return process_one<Loop>(data, i); });
  }
  const Count length = (n / call.shape.grid_x / 64 + 1) * 64;
  const auto work = [&](Count stretch) {
    return process_stretch<Loop>(data, std::min(n, stretch * length),
                                 std::min(n, (stretch + 1) * length));
  };
  // The library is slow to compile for each type of function, so loops without totals share one.
  using Made = std::conditional_t<Loop::Totals::size == 0, void, Partials<Loop>>;
  over_items<Loop>(std::execution::par, call.shape.grid_x, call.totals,
                   std::function<Made(Count)>(std::cref(work)));
}

}  // namespace vbench::element

#define VBENCH_EXPORT_LOOP(symbol, Loop, totals) \
  VBENCH_EXPORTED void symbol(const Call& call) { run<Loop>(call); }
