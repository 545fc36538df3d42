// The ops as loops, so that a model writes one set of kernels. This follows the model's `run<Loop>`
// in its shipped module.
#pragma once

#include <vbench/ops.hpp>

#include "device/call.hpp"
#ifdef VBENCH_VECTOR_MATH
#include "cpu/plain_op.hpp"
#endif

namespace vbench::element {

template <Op op, class T>
struct OpLoop {
  template <Array array>
  using Element = At<static_cast<int>(array), 1, 0>;
  using Total = std::conditional_t<
      combiner_of<op> == Combiner::maximum, Maximum<T>,
      std::conditional_t<combiner_of<op> == Combiner::minimum, Minimum<T>, Sum<T>>>;

  using Value = T;
  using Reads = std::conditional_t<reads_b<op>, List<Element<Array::a>, Element<Array::b>>,
                                   List<Element<Array::a>>>;
  using Writes = std::conditional_t<reduces<op>, List<>, List<Element<info(op).output>>>;
  using Totals = std::conditional_t<reduces<op>, List<Total>, List<>>;
  static constexpr int scalar_count = 2;  // s, and a chain's links

  static VBENCH_INLINE void compute(const T* in, const T* scalars, Count /*i*/,
                                    Made<T, Writes, Totals>& made) {
    T value = in[Reads::size - 1];
    const auto intensity = static_cast<unsigned>(scalars[1]);
#ifdef VBENCH_VECTOR_MATH
    value = plain_value<op>(in[0], value, scalars[0], plain_links(intensity));
#else
    evaluate_many<op, 1>(in, &value, scalars[0], intensity);
#endif
    (reduces<op> ? made.terms : made.out)[0] = value;
  }
};

// A table, since DPC++ 2025 crashes on kernels under with_known_kernel().
template <class T, std::size_t... op>
constexpr std::array<Launch*, sizeof...(op)> launches_in(std::index_sequence<op...> /*ops*/) {
  return {run<OpLoop<known_ops[op].op, T>>...};
}

// NOLINTNEXTLINE(misc-definitions-in-headers): a module includes this once.
VBENCH_EXPORTED Launch* vbench_ops(Op op, Type type) {
  constexpr std::make_index_sequence<known_ops.size()> ops;
  constexpr std::array by_type{launches_in<f64>(ops), launches_in<f32>(ops), launches_in<i32>(ops),
                               launches_in<i64>(ops)};
  static_assert(by_type.size() == known_types.size());
  return by_type[static_cast<std::size_t>(type)][static_cast<std::size_t>(op)];
}

}  // namespace vbench::element
