// What one iteration of a target region, a lane, does.
#pragma once

#include "device/rows.hpp"

namespace vbench::element {

// A warp or a wavefront reads whole rows, which follow one another.
inline constexpr Count row_length = 64;

// GCC gives a lane a small stack of a fixed size, and puts there all variables of whatever it
// inlines into a simd loop, even those that it later keeps in registers. So only short code is
// inlined.
#ifdef VBENCH_THREADS_ARE_WARPS
#define VBENCH_LONG_CODE __attribute__((noinline))
#else
#define VBENCH_LONG_CODE VBENCH_INLINE
#endif

template <class Loop>
VBENCH_LONG_CODE void iterate_apart(const DataOf<Loop>& data, Count i, Partials<Loop>& own) {
  own = process_one<Loop>(data, i);
}

template <class Loop>
VBENCH_INLINE void process_iteration(const DataOf<Loop>& data, Count i, Partials<Loop>& own) {
  constexpr int most_inlined_values = 8;
  if constexpr (Loop::Reads::size + Loop::Writes::size + Loop::Totals::size > most_inlined_values) {
    iterate_apart<Loop>(data, i, own);
  } else {
    own = process_one<Loop>(data, i);
  }
}

// GCC runs so few warps that each needs all its loads in flight. In straight code, NVIDIA's
// assembler saves registers by using each value before it asks for the next, but it moves nothing
// past these tests of `n`.
template <class Loop, unsigned rows>
VBENCH_INLINE void process_rows_in_flight(const DataOf<Loop>& data, Count i, Count n,
                                          Partials<Loop>& own) {
  if (i >= n) return;
  Loaded<Loop> loaded{};
  Loop::Reads::each([&](auto read, int slot)
                        VBENCH_INLINED { loaded.in[slot] = *address_of<Loop>(data, read, i); });
  if constexpr (rows > 1) process_rows_in_flight<Loop, rows - 1>(data, i + row_length, n, own);
  MadeBy<Loop> made{};
  Loop::compute(loaded.in, data.scalars, i, made);
  store<Loop>(data, i, made);
  own.join(made.terms);
}

// A lane takes a column of a tile. With GCC there may be fewer lanes than columns.
template <class Loop, unsigned packs>
VBENCH_LONG_CODE void process_lane(const DataOf<Loop>& data, Count lane,
                                   [[maybe_unused]] Count lanes, Count n, Partials<Loop>& own) {
  constexpr unsigned rows = rows_in<Loop, packs>;
  const Count first = lane / row_length * (row_length * rows) + lane % row_length;
#ifdef VBENCH_THREADS_ARE_WARPS
  // Copies, so that no store can be taken to change them.
  const DataOf<Loop> own_data = data;
  Partials<Loop> partials;
  for (Count i = first; i < n; i += lanes * rows)
    process_rows_in_flight<Loop, rows>(own_data, i, n, partials);
  own = partials;
#else
  own = process_column<Loop, rows>(data, first, row_length, n);
#endif
}

// One for each column, or for a strided shape one for each lane of its warps, in whole rows.
template <class Loop, unsigned packs>
Count lanes_for(const Shape& shape, Count n) {
  constexpr Count warp_length = 32;
  const Count lanes = shape.indexing == Indexing::strided
                          ? Count{shape.grid_x} * shape.block_x * warp_length
                          : (n + rows_in<Loop, packs> - 1) / rows_in<Loop, packs>;
  return (lanes + row_length - 1) / row_length * row_length;
}

}  // namespace vbench::element
