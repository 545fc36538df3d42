// SYCL 2020 kernels for any loop. A call's context is an in-order queue.
#pragma once

#include <sycl/sycl.hpp>

#include "device/call.hpp"
#include "device/rows.hpp"

namespace vbench::element {

template <class Loop>
struct Join {
  Partials<Loop> operator()(Partials<Loop> left, const Partials<Loop>& right) const {
    left.join(right.values);
    return left;
  }
};

// `work(item)` gives that work-item's Partials. All of a loop's totals are one reduction.
template <class Loop, class Item, class Range, class Work>
void for_each_item(const Call& call, Range range, Work work) {
  sycl::queue& queue = *static_cast<sycl::queue*>(call.context);
  if constexpr (Loop::Totals::size == 0) {
    queue.parallel_for(range, [=](Item item) { work(item); });
  } else {
    const auto totals =
        sycl::reduction(static_cast<Partials<Loop>*>(call.totals), Partials<Loop>{}, Join<Loop>{},
                        sycl::property::reduction::initialize_to_identity{});
    queue.parallel_for(range, totals, [=](Item item, auto& total) { total.combine(work(item)); });
  }
}

// A tile has a column of several iterations for each work-item, and a work-group takes a stretch of
// tiles.
template <class Loop>
void run_in_tiles(const Call& call, const DataOf<Loop>& data) {
  constexpr unsigned rows = rows_in<Loop, 2>;
  const Count n = call.n;
  const Count width = call.shape.block_x;
  const Count tiles = ((n - 1) / (width * rows)) / call.shape.grid_x + 1;
  const sycl::nd_range<1> range(call.shape.grid_x * width, width);
  for_each_item<Loop, sycl::nd_item<1>>(call, range, [=](sycl::nd_item<1> item) {
    Partials<Loop> own;
    for (Count tile = 0; tile < tiles; ++tile) {
      const Count first = (item.get_group(0) * tiles + tile) * width * rows + item.get_local_id(0);
      own.join(process_column<Loop, rows>(data, first, width, n).values);
    }
    return own;
  });
}

template <class Loop>
void run(const Call& call) {
  const DataOf<Loop> data = data_from<Loop>(*call.data);
  if (call.shape.indexing == Indexing::packed) return run_in_tiles<Loop>(call, data);
  for_each_item<Loop, sycl::id<1>>(call, sycl::range<1>(call.n),
                                   [=](sycl::id<1> i) { return process_one<Loop>(data, i[0]); });
}

// The runtime finds a kernel by its type's name, which must thus differ from module to module.
template <class Loop, Count module>
struct InModule : Loop {};

}  // namespace vbench::element

#ifndef VBENCH_MODULE_ID
#define VBENCH_MODULE_ID 0
#endif
#define VBENCH_EXPORT_LOOP(symbol, Loop, totals) \
  VBENCH_EXPORTED void symbol(const Call& call) { run<InModule<Loop, VBENCH_MODULE_ID>>(call); }
