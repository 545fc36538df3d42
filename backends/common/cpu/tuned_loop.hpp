// The tuned single-thread kernel for any loop. The compiler turns each block into vectors of
// VBENCH_VECTOR_BYTES.
#pragma once

#include "cpu/operands.hpp"
#include "cpu/plain_loop.hpp"
#include "loops/math.hpp"

// After the operands.
#include "cpu/walk.inc"

#ifndef VBENCH_VECTOR_BYTES
#define VBENCH_VECTOR_BYTES 16
#endif

namespace vbench::element {

inline constexpr Count line_bytes = 64;
using Vector = long long __attribute__((vector_size(VBENCH_VECTOR_BYTES), may_alias));

// Told of this store, the compiler would reload every array's address after it. The loop never
// reads a streamed array, and finish_streaming() tells the compiler at the end.
VBENCH_INLINE void stream_vector(Vector* to, Vector value) {
#if defined(__AVX__)
  asm volatile("vmovntdq %1, (%0)" : : "r"(to), "v"(value));
#elif defined(__x86_64__)
  asm volatile("movntdq %1, (%0)" : : "r"(to), "x"(value));
#else
  *to = value;
#endif
}

// All are read before the first is stored, or the compiler takes them through the stack.
VBENCH_INLINE void stream_four(Vector* to, const Vector* from) {
  const Vector first = from[0];
  const Vector second = from[1];
  const Vector third = from[2];
  const Vector fourth = from[3];
  stream_vector(to, first);
  stream_vector(to + 1, second);
  stream_vector(to + 2, third);
  stream_vector(to + 3, fourth);
}

VBENCH_INLINE void finish_streaming() {
#ifdef __x86_64__
  asm volatile("sfence" ::: "memory");
#endif
}

template <class Loop, bool streaming>
class LoopBlocks {
 public:
  using T = typename Loop::Value;
  // A lone reduction needs eight vectors to hide the latency of an add.
  static constexpr Count vectors = Loop::Totals::size == 1 && Loop::Writes::size == 0 ? 8 : 4;
  static constexpr Count elements = vectors * VBENCH_VECTOR_BYTES / sizeof(T);

  VBENCH_INLINE explicit LoopBlocks(const Operands& x)
      : data_(data_from<Loop>(*x.data)), end_(x.first + x.n) {
    Loop::Totals::each([this](auto total, int slot) VBENCH_INLINED {
#pragma omp simd
      for (Count lane = 0; lane < elements; ++lane) lanes_[slot][lane] = decltype(total)::identity;
    });
  }

  [[nodiscard]] VBENCH_INLINE bool starts_line(Count i) const {
    bool all = true;
    Loop::Writes::each([&](auto write, int) VBENCH_INLINED {
      if constexpr (is_streamed<decltype(write)>)
        all &=
            reinterpret_cast<std::uintptr_t>(address_of<Loop>(data_, write, i)) % line_bytes == 0;
    });
    return all;
  }

  VBENCH_INLINE void process_one(Count i) { iterate<Loop>(data_, i, rest_); }

  VBENCH_INLINE void process_block(Count i) {
    alignas(line_bytes) T held[Loop::Writes::room][elements];
#pragma omp simd
    for (Count lane = 0; lane < elements; ++lane) process_lane(i, lane, held);
    Loop::Writes::each([&](auto write, [[maybe_unused]] int slot) VBENCH_INLINED {
      static_assert(vectors == 4 || !is_streamed<decltype(write)>);
      if constexpr (is_streamed<decltype(write)>) {
        auto* const to = reinterpret_cast<Vector*>(address_of<Loop>(data_, write, i));
        stream_four(to, reinterpret_cast<const Vector*>(held[slot]));
      }
    });
  }

  // The hardware cannot foresee what an index array names, so this gains most there.
  VBENCH_INLINE void prefetch(Count i) const {
    if (i + elements > end_) return;
    const auto fetch = [&](auto access, int) VBENCH_INLINED {
      constexpr Count bytes = decltype(access)::stride * sizeof(T);
      constexpr Count in_a_line = bytes > 0 && bytes < line_bytes ? line_bytes / bytes : 1;
      for (Count lane = 0; lane < elements; lane += in_a_line)
        __builtin_prefetch(address_of<Loop>(data_, access, i + lane), 0, 2);
    };
    Loop::Reads::each(fetch);
    Loop::Writes::each([&](auto write, int slot) VBENCH_INLINED {
      if constexpr (decltype(write)::is_indirect) fetch(write, slot);
    });
  }

  VBENCH_INLINE void finish(void* totals) {
    if constexpr (streaming) finish_streaming();
    Loop::Totals::each([this](auto total, int slot) VBENCH_INLINED {
      fold<elements / 2>(total, lanes_[slot]);
      rest_.values[slot] = total.combine(rest_.values[slot], lanes_[slot][0]);
    });
    rest_.write_to(totals);
  }

 private:
  // A line that was read is in the cache already.
  template <class Write>
  static constexpr bool is_streamed =
      streaming&& Write::stride == 1 && !shares_array<Write>(typename Loop::Reads{});

  template <Count half, class Total>
  static VBENCH_INLINE void fold(Total total, T* lanes) {
#pragma omp simd
    for (Count lane = 0; lane < half; ++lane)
      lanes[lane] = total.combine(lanes[lane], lanes[half + lane]);
    if constexpr (half > 1) fold<half / 2>(total, lanes);
  }

  VBENCH_INLINE void process_lane(Count i, Count lane, T (*held)[elements]) {
    const MadeBy<Loop> made = made_at<Loop>(data_, i + lane);
    Loop::Writes::each([&](auto write, int slot) VBENCH_INLINED {
      if constexpr (is_streamed<decltype(write)>) {
        held[slot][lane] = made.out[slot];
      } else {
        *address_of<Loop>(data_, write, i + lane) = made.out[slot];
      }
    });
    Loop::Totals::each([&](auto total, int slot) VBENCH_INLINED {
      lanes_[slot][lane] = total.combine(lanes_[slot][lane], made.terms[slot]);
    });
  }

  alignas(line_bytes) T lanes_[Loop::Totals::room][elements];
  DataOf<Loop> data_;
  Count end_;
  Partials<Loop> rest_;
};

template <class Loop, bool streaming>
VBENCH_INLINE void sweep(const Operands& x, const Walk& walk) {
  LoopBlocks<Loop, streaming> work(x);
  const Count end = x.first + x.n;
  Count i = x.first;
  for (; i < end && !work.starts_line(i); ++i) work.process_one(i);
  for (i = walk_blocks<typename Loop::Value>(work, i, end, walk); i < end; ++i) work.process_one(i);
  work.finish(x.out);
}

template <class Loop>
void run_tuned(const Operands& x, const Walk& walk) {
  if (Loop::Writes::size > 0 && walk.streaming_stores) return sweep<Loop, true>(x, walk);
  sweep<Loop, false>(x, walk);
}

}  // namespace vbench::element

#define VBENCH_EXPORT_LOOP(symbol, Loop, totals)                                    \
  VBENCH_PLAIN_LOOP(symbol##_plainly, Loop, totals)                                 \
  extern "C" __attribute__((visibility("default"))) void symbol(const Operands& x,  \
                                                                const Walk& walk) { \
    walk.is_plain ? symbol##_plainly(x) : run_tuned<Loop>(x, walk);                 \
  }
