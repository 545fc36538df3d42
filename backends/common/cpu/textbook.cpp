#include "cpu/textbook.hpp"

#include "cpu/threads.hpp"

namespace vbench {
namespace {

template <Op op, class T, Style style>
void loop(const Operands& x, [[maybe_unused]] unsigned threads) {
  const T* const a = static_cast<const T*>(x.a);
  const T* const b = reads_b<op> ? static_cast<const T*>(x.b) : a;
  T* const out = static_cast<T*>(x.out);
  const std::uint64_t n = x.n;
  const unsigned k = x.intensity;
  constexpr T s = constant_of<T>(op);
  if constexpr (!reduces<op>) {
    VBENCH_OMP(omp parallel for schedule(static) num_threads(threads))
    for (std::uint64_t i = 0; i < n; ++i) out[i] = evaluate<op>(a[i], b[i], s, k);
  } else if constexpr (style == Style::naive) {
    using Total = ReductionOf<op, T>;
    auto total = static_cast<typename Total::Value>(Total::identity);
#define VBENCH_LOOP(combiner)                                                                    \
  VBENCH_OMP(omp parallel for schedule(static) num_threads(threads) reduction(combiner : total)) \
  for (std::uint64_t i = 0; i < n; ++i)                                                          \
    total = Total::combine(total, evaluate<op>(a[i], b[i], s, k));
    VBENCH_WITH_OPERATOR(combiner_of<op>, VBENCH_LOOP)
#undef VBENCH_LOOP
    *out = total;
  } else {
    T sum = 0;
    VBENCH_OMP(omp parallel for schedule(static) num_threads(threads))
    for (std::uint64_t i = 0; i < n; ++i) {
      const T term = evaluate<op>(a[i], b[i], s, k);
      if constexpr (style == Style::atomic) {  // NOLINT(bugprone-branch-clone): the pragmas differ
        VBENCH_OMP(omp atomic)
        sum += term;
      } else {
        VBENCH_OMP(omp critical)
        sum += term;
      }
    }
    *out = sum;
  }
}

// The calling thread's share of the same loop, which waits for no other thread.
template <Op op, class T, Style style>
void own_share(const Operands& x, T& total) {
  using Total = ReductionOf<op, T>;
  const T* const a = static_cast<const T*>(x.a);
  const T* const b = reads_b<op> ? static_cast<const T*>(x.b) : a;
  T* const out = static_cast<T*>(x.out);
  const std::uint64_t n = x.n;
  const unsigned k = x.intensity;
  T own_total = Total::identity;
  VBENCH_OMP(omp for schedule(static) nowait)
  for (std::uint64_t i = 0; i < n; ++i) {
    const T value = evaluate<op>(a[i], b[i], constant_of<T>(op), k);
    if constexpr (!reduces<op>) {
      out[i] = value;
    } else if constexpr (style == Style::naive) {
      own_total = Total::combine(own_total, value);
    } else if constexpr (style == Style::atomic) {  // NOLINT(bugprone-branch-clone): as above
      VBENCH_OMP(omp atomic)
      total += value;
    } else {
      VBENCH_OMP(omp critical)
      total += value;
    }
  }
  if constexpr (combiner_of<op> == Combiner::sum && style == Style::naive) {
    VBENCH_OMP(omp atomic)
    total += own_total;
  } else if constexpr (reduces<op> && style == Style::naive) {
    VBENCH_OMP(omp critical)
    total = Total::combine(total, own_total);
  }
}

template <Op op, class T, Style style>
void free_running_loop(const Operands& x, [[maybe_unused]] unsigned threads,
                       std::uint64_t repeats) {
  // Threads may be in different repeats, so the last one needs a total of its own.
  T of_last = ReductionOf<op, T>::identity;
  T of_earlier = of_last;
  VBENCH_OMP(omp parallel num_threads(threads))
  for (std::uint64_t left = repeats; left > 0; --left) {
    T& total = left == 1 ? of_last : of_earlier;
    own_share<op, T, style>(x, total);
    asm volatile("" : : "r"(&total) : "memory");  // or the compiler may drop the earlier repeats
  }
  if constexpr (reduces<op>) *static_cast<T*>(x.out) = of_last;
}

template <Op op, class T, Style style>
constexpr TextbookLoops loops{loop<op, T, style>, free_running_loop<op, T, style>};

}  // namespace

TextbookLoops textbook_loops(Op op, Type type, const std::string& variant) {
  return with_known_kernel(op, type, [&]<Op chosen, class T>() -> TextbookLoops {
    if constexpr (combiner_of<chosen> == Combiner::sum) {
      if (style_of(variant) == Style::atomic) return loops<chosen, T, Style::atomic>;
      if (style_of(variant) == Style::critical) return loops<chosen, T, Style::critical>;
    }
    return loops<chosen, T, Style::naive>;
  });
}

}  // namespace vbench
