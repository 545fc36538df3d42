// Several iterations for one thread, for a model that has no wide loads. It is compiled at run time
// too.
#pragma once

#include "device/shape.hpp"
#include "loops/math.hpp"

namespace vbench::element {

// As many as `packs` packs hold.
template <class Loop, unsigned packs>
inline constexpr unsigned rows_in = packs* pack_bytes / sizeof(typename Loop::Value);

// Each row loads before any stores, which the compiler cannot arrange: the arrays may overlap.
template <class Loop, unsigned rows>
VBENCH_INLINE void process_whole_rows(const DataOf<Loop>& data, Count i, Count row_length,
                                      Partials<Loop>& own) {
  const MadeBy<Loop> made = made_at<Loop>(data, i);
  if constexpr (rows > 1) process_whole_rows<Loop, rows - 1>(data, i + row_length, row_length, own);
  store<Loop>(data, i, made);
  own.join(made.terms);
}

// Iteration `first`, and that at the same place in the rows after it, up to `n`. `data` is a copy,
// so that no store can be taken to change it.
template <class Loop, unsigned rows>
VBENCH_INLINE Partials<Loop> process_column(const DataOf<Loop> data, Count first, Count row_length,
                                            Count n) {
  Partials<Loop> own;
  if (first + (rows - 1) * row_length < n) {
    process_whole_rows<Loop, rows>(data, first, row_length, own);
  } else {
    for (Count i = first; i < n; i += row_length) iterate<Loop>(data, i, own);
  }
  return own;
}

template <class Loop>
VBENCH_INLINE Partials<Loop> process_one(const DataOf<Loop>& data, Count i) {
  Partials<Loop> own;
  iterate<Loop>(data, i, own);
  return own;
}

}  // namespace vbench::element
