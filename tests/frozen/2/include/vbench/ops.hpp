// The ops and element types, for host, CUDA and OpenACC code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vbench/errors.hpp>
#include <vbench/expression.hpp>
#include <vbench/reduction.hpp>

namespace vbench {

// `latency` is no formula, and stands apart from the table of ops.
enum class Op : std::uint32_t { add, copy, scale, triad, axpy, dot, sum, poly, latency = 1000 };
enum class Type : std::uint32_t { f64, f32, i32, i64 };

enum class Array : std::uint32_t { a, b, c };
inline constexpr std::array every_array{Array::a, Array::b, Array::c};

enum class ArrayRole {
  unused,
  input,
  output,
  input_and_output,
  result,  // of a reduction: one element
};

struct OpInfo {
  Op op;
  std::string_view name;
  std::string_view formula;
  tree::Expression expression;
  Array output;
  Combiner combiner;
  bool reads_b;
  bool reduces;
  bool chained;    // over --intensity links
  unsigned flops;  // an element, or a link

  constexpr OpInfo(Op id, std::string_view word, std::string_view text,
                   const tree::Expression& value, Array target, Combiner joining = Combiner::none)
      : op(id),
        name(word),
        formula(text),
        expression(value),
        output(target),
        combiner(joining),
        reads_b(value.count(tree::Kind::b) > 0),
        reduces(joining != Combiner::none),
        chained(value.count(tree::Kind::previous) > 0),
        flops(value.operations() + (joining != Combiner::none ? 1 : 0)) {}

  [[nodiscard]] constexpr bool reads(Array array) const {
    return array == Array::a || (array == Array::b && reads_b);
  }
  [[nodiscard]] constexpr ArrayRole role(Array array) const {
    if (array != output) return reads(array) ? ArrayRole::input : ArrayRole::unused;
    if (reduces) return ArrayRole::result;
    return reads(array) ? ArrayRole::input_and_output : ArrayRole::output;
  }
  [[nodiscard]] constexpr std::uint64_t length(Array array, std::uint64_t n) const {
    return role(array) == ArrayRole::unused ? 0 : role(array) == ArrayRole::result ? 1 : n;
  }
  [[nodiscard]] constexpr unsigned arrays(ArrayRole wanted) const {
    unsigned count = 0;
    for (const Array array : every_array) count += role(array) == wanted ? 1 : 0;
    return count;
  }

  [[nodiscard]] constexpr bool in_place() const {
    return role(output) == ArrayRole::input_and_output;
  }
  [[nodiscard]] constexpr bool writes_c() const { return role(Array::c) == ArrayRole::output; }
  [[nodiscard]] constexpr unsigned arrays_read() const {
    return arrays(ArrayRole::input) + arrays(ArrayRole::input_and_output);
  }
  [[nodiscard]] constexpr unsigned arrays_held() const {
    return arrays_read() + arrays(ArrayRole::output);
  }
  [[nodiscard]] constexpr unsigned arrays_moved() const {
    return arrays_held() + arrays(ArrayRole::input_and_output);
  }
};

struct TypeInfo {
  Type type;
  std::string_view name;
  std::size_t size;
};

namespace detail {

constexpr auto op_table() {
  using tree::Kind;
  const tree::Expression a = leaf(Kind::a);
  const tree::Expression b = leaf(Kind::b);
  const tree::Expression s = leaf(Kind::s);
  const tree::Expression previous = leaf(Kind::previous);
  return std::array{
      OpInfo{Op::add, "add", "c = a + b", a + b, Array::c},
      OpInfo{Op::copy, "copy", "c = a", a, Array::c},
      OpInfo{Op::scale, "scale", "c = s*a", s * a, Array::c},
      OpInfo{Op::triad, "triad", "c = a + s*b", a + s * b, Array::c},
      OpInfo{Op::axpy, "axpy", "b = s*a + b", s * a + b, Array::b},
      OpInfo{Op::dot, "dot", "sum of a*b", a * b, Array::c, Combiner::sum},
      OpInfo{Op::sum, "sum", "sum of a", a, Array::c, Combiner::sum},
      OpInfo{Op::poly, "poly", "c = a chain of k multiply-adds on a", a + s * previous, Array::c},
  };
}

template <class Table, std::size_t... index>
constexpr auto first_of(const Table& table, std::index_sequence<index...> /*positions*/) {
  return std::array{table[index]...};
}

}  // namespace detail

inline constexpr auto known_ops = detail::op_table();
inline constexpr std::array<TypeInfo, 4> known_types{
    {{Type::f64, "f64", 8}, {Type::f32, "f32", 4}, {Type::i32, "i32", 4}, {Type::i64, "i64", 8}}};

// What `all` means, and what a backend has unless it says otherwise. These never grow.
inline constexpr auto all_ops = detail::first_of(known_ops, std::make_index_sequence<8>{});
inline constexpr auto all_types = detail::first_of(known_types, std::make_index_sequence<4>{});

// It has the arrays of `sum`; chain.hpp says what they hold.
inline constexpr OpInfo latency_op(Op::latency, "latency", "each load gives the next one's place",
                                   tree::leaf(tree::Kind::a), Array::c, Combiner::sum);

constexpr const OpInfo& info(Op op) {
  return op == Op::latency ? latency_op : known_ops[static_cast<std::size_t>(op)];
}
constexpr const TypeInfo& info(Type type) { return known_types[static_cast<std::size_t>(type)]; }

// As variables, these are usable in device code too.
template <Op op>
inline constexpr bool reads_b = info(op).reads_b;
template <Op op>
inline constexpr bool reduces = info(op).reduces;
template <Op op>
inline constexpr bool is_chained = info(op).chained;
template <Op op>
inline constexpr Combiner combiner_of = info(op).combiner;
template <Op op, class T>
using ReductionOf = Reduction<combiner_of<op>, T>;

template <Op op, unsigned position>
struct FormulaNode {
  static constexpr tree::Kind kind = info(op).expression.nodes[position].kind;
  using Left = FormulaNode<op, info(op).expression.nodes[position].left>;
  using Right = FormulaNode<op, info(op).expression.nodes[position].right>;
};
template <Op op>
inline constexpr unsigned root_of = info(op).expression.root();

// Past this, f32 rounding would hide a missing link.
inline constexpr unsigned max_intensity = 4096;

// The `s` of the formulas. A floating-point chain takes a factor just under one, so that it stays
// finite while every link still changes the result.
template <class T>
constexpr T constant_of(Op op) {
  if constexpr (std::is_floating_point_v<T>) {
    if (info(op).chained) return T{1} - T{1} / (2 * max_intensity);
  }
  return T{3};
}

#include <vbench/formulas.inc>

// Calls `f.operator()<T>()`. Integers are unsigned, which makes wrapping defined.
template <class F>
decltype(auto) with_type(Type type, F&& f) {
  switch (type) {
    case Type::f64: return f.template operator()<double>();
    case Type::f32: return f.template operator()<float>();
    case Type::i32: return f.template operator()<std::uint32_t>();
    case Type::i64: return f.template operator()<std::uint64_t>();
  }
  throw Skipped("the backend has no kernels for this type");
}

namespace detail {

template <std::size_t count, std::size_t index = 0, class F>
decltype(auto) with_one_of(Op op, Type type, F&& f) {
  constexpr Op candidate = known_ops[index].op;
  if constexpr (index + 1 < count) {
    if (op != candidate) return with_one_of<count, index + 1>(op, type, f);
  } else if (op != candidate) {
    throw Skipped("the backend has no kernel for this op");
  }
  return with_type(type, [&]<class T>() { return f.template operator()<candidate, T>(); });
}

}  // namespace detail

// Calls `f.operator()<op, T>()`, so that a backend writes one loop and gets a kernel for each of
// all_ops.
template <class F>
decltype(auto) with_kernel(Op op, Type type, F&& f) {
  return detail::with_one_of<all_ops.size()>(op, type, f);
}

// The same for each of known_ops, for a backend that grows with these headers.
template <class F>
decltype(auto) with_known_kernel(Op op, Type type, F&& f) {
  return detail::with_one_of<known_ops.size()>(op, type, f);
}

}  // namespace vbench
