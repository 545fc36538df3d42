// A loop with its name and the values of --let: all that a case needs to know of it.
#pragma once

#include <map>
#include <vbench/ops.hpp>

#include "loop/mistake.hpp"
#include "loop/tree.hpp"

namespace vbench::loop {

struct ShippedLoop {
  std::string_view name;
  std::string_view body;
};

// Ops that are loops, and that every built-in backend has compiled already.
inline constexpr std::array<ShippedLoop, 6> shipped_loops{{
    {"gather", "c[i] = a[idx[i]]"},
    {"scatter", "c[idx[i]] = a[i]"},
    {"stride", "c[i] = a[4*i]"},
    {"stencil", "c[i] = s*(a[i-1] + 2*a[i] + a[i+1])"},
    {"nstream", "c[i] += a[i] + s*b[i]"},
    {"max", "m = max(m, a[i])"},
}};

// All that --op takes.
Strings op_names();

// A scalar's value has no width.
struct Range {
  double low;
  double high;

  [[nodiscard]] std::string text() const;
};
using Lets = std::map<std::string, Range>;

// From NAME=V and NAME=LOW..HIGH, of which the last counts. Throws UserError.
Lets parse_lets(const Strings& texts);

struct Definition {
  Tree tree;
  Lets lets;  // of its own names
  bool is_shipped = false;

  // Of `[NAME:] BODY`. These two throw UserError.
  static Definition parse(const std::string& text, const Lets& lets = {});
  static std::optional<Definition> shipped(std::string_view name, const Lets& lets = {});

  // As --loop and --let take them.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Strings let_texts() const;
  // Of a scalar or an array.
  [[nodiscard]] Range range_of(const std::string& name, Type type) const;
  // Why the loop makes no sense in that type.
  [[nodiscard]] std::optional<Mistake> unsuited_to(Type type) const;
};

inline bool is_integer(Type type) { return type == Type::i32 || type == Type::i64; }

// Of a number that the type can hold. Integers are held unsigned.
template <class T>
T as_element(double number) {
  return static_cast<T>(
      static_cast<std::conditional_t<std::is_integral_v<T>, std::int64_t, double>>(number));
}

}  // namespace vbench::loop
