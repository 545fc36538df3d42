#include "cpu/textbook.hpp"

#include "cpu/threads.hpp"

namespace vbench {
namespace {

enum class Style { naive, atomic, critical };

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
    T sum = 0;
    VBENCH_OMP(omp parallel for schedule(static) num_threads(threads) reduction(+ : sum))
    for (std::uint64_t i = 0; i < n; ++i) sum += evaluate<op>(a[i], b[i], s, k);
    *out = sum;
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

}  // namespace

TextbookLoop textbook_loop(Op op, Type type, const std::string& variant) {
  return with_kernel(op, type, [&]<Op chosen, class T>() -> TextbookLoop {
    if constexpr (reduces<chosen>) {
      if (variant == "atomic") return loop<chosen, T, Style::atomic>;
      if (variant == "critical") return loop<chosen, T, Style::critical>;
    }
    return loop<chosen, T, Style::naive>;
  });
}

}  // namespace vbench
