#include "cpu/kernels.hpp"

#include <algorithm>
#include <numeric>

#include "cpu/plain_op.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // before every other Highway header

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vbench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#include <vbench/formulas.inc>
#include "cpu/walk.inc"

constexpr std::uint64_t line_bytes = 64;

// Works on blocks of `count` vectors. Reductions and chains need eight to hide the latency of an
// add.
template <Op op, class T, bool streaming>
class Blocks {
 public:
  using D = hn::ScalableTag<T>;
  using V = hn::Vec<D>;
  using Scalar = ReductionOf<op, T>;
  static constexpr std::uint64_t lanes = hn::MaxLanes(D());
  static constexpr int count = reduces<op> || is_chained<op> ? 8 : 4;
  static constexpr std::uint64_t elements = count * lanes;

  HWY_INLINE explicit Blocks(const Operands& x)
      : a_(static_cast<const T*>(x.a)),
        b_(static_cast<const T*>(x.b)),
        out_(static_cast<T*>(x.out)),
        intensity_(x.intensity),
        s_(hn::Set(D(), constant_of<T>(op))) {
    // Unrolled early, or the compiler keeps the totals in memory and clears them with a slow
    // memset.
#pragma GCC unroll 8
    for (int v = 0; v < count; ++v) totals_[v] = hn::Set(D(), Scalar::identity);
  }

  template <int vectors>
  HWY_INLINE void process(std::uint64_t index) {
    V a[vectors];
    V b[vectors];
    for (int v = 0; v < vectors; ++v) {
      a[v] = hn::LoadU(D(), a_ + index + v * lanes);
      b[v] = reads_b<op> ? hn::LoadU(D(), b_ + index + v * lanes) : a[v];
    }
    evaluate_many<op, vectors>(a, b, s_, intensity_);
    for (int v = 0; v < vectors; ++v) {
      if constexpr (reduces<op>) {
        totals_[v] = combine(totals_[v], b[v]);
      } else if constexpr (streaming) {
        hn::Stream(b[v], D(), out_ + index + v * lanes);
      } else {
        hn::StoreU(b[v], D(), out_ + index + v * lanes);
      }
    }
  }

  HWY_INLINE void process_block(std::uint64_t index) { process<count>(index); }

  HWY_INLINE void process_one(std::uint64_t index) {
    const T value =
        evaluate<op, T>(a_[index], reads_b<op> ? b_[index] : T{}, constant_of<T>(op), intensity_);
    if constexpr (reduces<op>) {
      rest_ = Scalar::combine(rest_, value);
    } else {
      out_[index] = value;
    }
  }

  // A prefetch past the arrays' end is harmless.
  HWY_INLINE void prefetch(std::uint64_t index) const {
    for (std::uint64_t offset = 0; offset < elements; offset += line_bytes / sizeof(T)) {
      __builtin_prefetch(a_ + index + offset, 0, 2);
      if constexpr (reads_b<op>) __builtin_prefetch(b_ + index + offset, 0, 2);
    }
  }

  HWY_INLINE void finish() {
    if constexpr (reduces<op>) {
      const V total =
          combine(combine(combine(totals_[0], totals_[1]), combine(totals_[2], totals_[3])),
                  combine(combine(totals_[4], totals_[5]), combine(totals_[6], totals_[7])));
      *out_ = Scalar::combine(rest_, combine_lanes(total));
    } else if constexpr (streaming) {
      hwy::FlushStream();
    }
  }

 private:
  static HWY_INLINE V combine(V total, V term) {
    if constexpr (Scalar::adds) {
      return total + term;
    } else {
      const hn::Rebind<typename Scalar::Value, D> ordered;
      const auto left = hn::BitCast(ordered, total);
      const auto right = hn::BitCast(ordered, term);
      return hn::BitCast(
          D(), combiner_of<op> == Combiner::maximum ? hn::Max(left, right) : hn::Min(left, right));
    }
  }

  static HWY_INLINE T combine_lanes(V total) {
    if constexpr (Scalar::adds) {
      return hn::GetLane(hn::SumOfLanes(D(), total));
    } else {
      std::array<T, lanes> values;
      hn::StoreU(total, D(), values.data());
      return std::accumulate(values.begin(), values.end(), Scalar::identity, Scalar::combine);
    }
  }

  const T* a_;
  const T* b_;
  T* out_;
  unsigned intensity_;
  V s_;
  V totals_[count];
  T rest_ = Scalar::identity;
};

template <Op op, class T, bool streaming>
HWY_INLINE void sweep(const Operands& x, const Walk& walk) {
  using Work = Blocks<op, T, streaming>;
  Work work(x);
  const std::uint64_t n = x.n;
  std::uint64_t i = 0;
  if constexpr (streaming) {
    for (; i < n && reinterpret_cast<std::uintptr_t>(static_cast<T*>(x.out) + i) % line_bytes != 0;
         ++i)
      work.process_one(i);
  }
  i = walk_blocks<T>(work, i, n, walk);
  for (; i + Work::lanes <= n; i += Work::lanes) work.template process<1>(i);
  for (; i < n; ++i) work.process_one(i);
  work.finish();
}

// As `vbench emit` writes it. A long sum in f32 would stop growing.
template <Op op, class T>
void run_plainly(const Operands& x) {
  const T* const a = static_cast<const T*>(x.a);
  const T* const b = reads_b<op> ? static_cast<const T*>(x.b) : a;
  T* const out = static_cast<T*>(x.out);
  const std::uint64_t n = x.n;
  const unsigned links = plain_links(x.intensity);
  constexpr T s = constant_of<T>(op);
  if constexpr (!reduces<op>) {
#pragma omp simd
    for (std::uint64_t i = 0; i < n; ++i) out[i] = plain_value<op>(a[i], b[i], s, links);
  } else if constexpr (ReductionOf<op, T>::adds) {
    std::conditional_t<std::is_integral_v<T>, T, double> sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::uint64_t i = 0; i < n; ++i) sum += evaluate<op, T>(a[i], b[i], s, links);
    *out = static_cast<T>(sum);
  } else {
    sweep<op, T, false>(x, {});
  }
}

template <Op op, class T>
void run(const Operands& x, const Walk& walk) {
  if (walk.is_plain) return run_plainly<op, T>(x);
  if constexpr (!reduces<op>) {
    if (walk.streaming_stores) return sweep<op, T, true>(x, walk);
  }
  sweep<op, T, false>(x, walk);
}

struct Picker {
  template <Op op, class T>
  SimdKernel operator()() const {
    return {&run<op, T>, hwy::TargetName(HWY_TARGET)};
  }
};

void pick(Op op, Type type, SimdKernel* kernel) { *kernel = with_known_kernel(op, type, Picker{}); }

}  // namespace vbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vbench {

HWY_EXPORT(pick);

SimdKernel simd_kernel(Op op, Type type) {
  SimdKernel kernel;
  HWY_DYNAMIC_DISPATCH(pick)(op, type, &kernel);
  return kernel;
}

}  // namespace vbench
#endif
