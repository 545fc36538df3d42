// Any loop as a textbook writes it.
#pragma once

#include "cpu/operands.hpp"
#include "cpu/threads.hpp"
#include "loops/math.hpp"

namespace vbench::element {

template <class Loop, Style style>
VBENCH_INLINE void add_to_shared(const typename Loop::Value* terms, Partials<Loop>& own,
                                 Partials<Loop>& shared) {
  Loop::Totals::each([&](auto total, int slot) VBENCH_INLINED {
    typename Loop::Value& sum = shared.values[slot];
    if constexpr (style == Style::naive || !decltype(total)::adds) {
      own.values[slot] = total.combine(own.values[slot], terms[slot]);
    } else if constexpr (style ==
                         Style::atomic) {  // NOLINT(bugprone-branch-clone): the pragmas differ
      VBENCH_OMP(omp atomic)
      sum += terms[slot];
    } else {
      VBENCH_OMP(omp critical)
      sum += terms[slot];
    }
  });
}

// A reduction clause needs each variable by name, so this spells out what the clause stands for.
template <class Loop, Style style>
void own_share(const Operands& x, Partials<Loop>& shared) {
  const DataOf<Loop> data = data_from<Loop>(*x.data);
  const Count end = x.first + x.n;
  Partials<Loop> own;
  VBENCH_OMP(omp for schedule(static) nowait)
  for (Count i = x.first; i < end; ++i) {
    const MadeBy<Loop> made = made_at<Loop>(data, i);
    store<Loop>(data, i, made);
    add_to_shared<Loop, style>(made.terms, own, shared);
  }
  Loop::Totals::each([&](auto total, int slot) {
    if constexpr (style == Style::naive || !decltype(total)::adds) {
      VBENCH_OMP(omp critical)
      shared.values[slot] = total.combine(shared.values[slot], own.values[slot]);
    }
  });
}

template <class Loop, Style style>
void free_running(const Operands& x, [[maybe_unused]] unsigned threads, std::uint64_t repeats) {
  // Threads may be in different repeats, so the last one needs totals of its own.
  Partials<Loop> of_last;
  Partials<Loop> of_earlier;
  VBENCH_OMP(omp parallel num_threads(threads))
  for (std::uint64_t left = repeats; left > 0; --left) {
    Partials<Loop>& totals = left == 1 ? of_last : of_earlier;
    own_share<Loop, style>(x, totals);
    asm volatile("" : : "r"(&totals) : "memory");  // or the compiler may drop the earlier repeats
  }
  of_last.write_to(x.out);
}

template <class Loop, Style asked, Style style = Loop::Totals::size == 0 ? Style::naive : asked>
inline constexpr TextbookLoops textbook{
    [](const Operands& x, unsigned threads) { free_running<Loop, style>(x, threads, 1); },
    free_running<Loop, style>};

}  // namespace vbench::element

// By Style.
#define VBENCH_EXPORT_LOOP(symbol, Loop, totals)                                               \
  extern "C" __attribute__((visibility("default")))                                            \
  const TextbookLoops symbol[] = {textbook<Loop, Style::naive>, textbook<Loop, Style::atomic>, \
                                  textbook<Loop, Style::critical>};
