// The ops and element types, for host, CUDA and OpenACC code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#ifdef __CUDACC__
#define VBENCH_FORMULA __host__ __device__ __forceinline__
#else
#define VBENCH_FORMULA inline __attribute__((always_inline))
#endif

namespace vbench {

enum class Op : std::uint32_t { add, copy, scale, triad, axpy, dot, sum, poly };
enum class Type : std::uint32_t { f64, f32, i32, i64 };

// A reduction's result is the one element of `c`.
enum class Array : std::uint32_t { a, b, c };

struct OpInfo {
  Op op;
  std::string_view name;
  std::string_view formula;
  bool reads_b;
  Array output;
  bool reduces;
  unsigned flops;  // an element; for poly, a link

  [[nodiscard]] constexpr bool in_place() const { return output == Array::b; }
  [[nodiscard]] constexpr bool writes_c() const { return !reduces && !in_place(); }
  [[nodiscard]] constexpr unsigned arrays_read() const { return reads_b ? 2 : 1; }
  [[nodiscard]] constexpr unsigned arrays_moved() const {
    return arrays_read() + (reduces ? 0 : 1);
  }
  [[nodiscard]] constexpr unsigned arrays_held() const {
    return arrays_read() + (writes_c() ? 1 : 0);
  }
};

inline constexpr std::array<OpInfo, 8> all_ops{{
    {Op::add, "add", "c = a + b", true, Array::c, false, 1},
    {Op::copy, "copy", "c = a", false, Array::c, false, 0},
    {Op::scale, "scale", "c = s*a", false, Array::c, false, 1},
    {Op::triad, "triad", "c = a + s*b", true, Array::c, false, 2},
    {Op::axpy, "axpy", "b = s*a + b", true, Array::b, false, 2},
    {Op::dot, "dot", "sum of a*b", true, Array::c, true, 2},
    {Op::sum, "sum", "sum of a", false, Array::c, true, 1},
    {Op::poly, "poly", "c = a chain of k multiply-adds on a", false, Array::c, false, 2},
}};

struct TypeInfo {
  Type type;
  std::string_view name;
  std::size_t size;
};

inline constexpr std::array<TypeInfo, 4> all_types{
    {{Type::f64, "f64", 8}, {Type::f32, "f32", 4}, {Type::i32, "i32", 4}, {Type::i64, "i64", 8}}};

constexpr const OpInfo& info(Op op) { return all_ops[static_cast<std::size_t>(op)]; }
constexpr const TypeInfo& info(Type type) { return all_types[static_cast<std::size_t>(type)]; }

// As variables, these are usable in device code too.
template <Op op>
inline constexpr bool reads_b = info(op).reads_b;
template <Op op>
inline constexpr bool reduces = info(op).reduces;

// Past this, f32 rounding would hide a missing link.
inline constexpr unsigned max_intensity = 4096;

// The `s` of the formulas. Floating-point poly takes a factor just under one, so that its chain
// stays finite while every link still changes the result.
template <class T>
constexpr T constant_of(Op op) {
  if constexpr (std::is_floating_point_v<T>) {
    if (op == Op::poly) return T{1} - T{1} / (2 * max_intensity);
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
    default: return f.template operator()<std::uint64_t>();
  }
}

// Calls `f.operator()<op, T>()`, so that a backend writes one loop and gets every kernel.
template <std::size_t index = 0, class F>
decltype(auto) with_kernel(Op op, Type type, F&& f) {
  constexpr Op candidate = all_ops[index].op;
  if constexpr (index + 1 < all_ops.size()) {
    if (op != candidate) return with_kernel<index + 1>(op, type, f);
  }
  return with_type(type, [&]<class T>() { return f.template operator()<candidate, T>(); });
}

}  // namespace vbench
