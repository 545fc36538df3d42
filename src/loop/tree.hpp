// A loop as it was understood. Source, bytes, flops and expected values all follow from this, and
// never from the user's text.
#pragma once

#include <array>
#include <optional>
#include <vbench/reduction.hpp>

#include "base/text.hpp"

namespace vbench::loop {

enum class Kind {
  number,
  scalar,
  load,
  index,     // i itself
  truncate,  // what C does in integers, so it suits only the integer types
  negate,
  logical_not,
  add,
  subtract,
  multiply,
  divide,
  less,
  less_equal,
  equal,
  not_equal,
  both,
  either,
  choose,
  sqrt,
  exp,
  log,
  sin,
  cos,
  tanh,
  pow,
  fma,
  abs,
  min,
  max,
};

struct KindInfo {
  std::string_view name;  // part of each loop's id, through its hash
  unsigned operands;
  unsigned flops = 0;
  bool needs_fractions = false;
};

const KindInfo& info(Kind kind);
// By any of its spellings in C.
std::optional<Kind> function_named(std::string_view name);
std::string function_names();

struct Node {
  Kind kind = Kind::number;
  std::array<unsigned, 3> operands{};  // earlier nodes
  double number = 0;
  unsigned slot = 0;   // among the scalars, or the reads
  std::size_t at = 0;  // in the body's text
};

// array[stride*i + offset], or array[index_array[i] + offset].
struct Element {
  unsigned array = 0;
  std::int64_t stride = 1;
  std::int64_t offset = 0;
  std::optional<unsigned> index_array = {};

  bool operator==(const Element&) const = default;
};

struct Write {
  Element element;
  unsigned node;
};

struct Total {
  std::string name;
  Combiner combiner;
  unsigned node;  // its term
};

// One iteration reads, then computes, then writes. No two iterations meet at a written element.
struct Tree {
  std::string name;
  std::string body;
  Strings arrays, scalars;
  std::vector<Node> nodes;
  std::vector<Element> reads;
  std::vector<Write> writes;
  std::vector<Total> totals;

  [[nodiscard]] std::vector<Element> elements() const;
  [[nodiscard]] bool holds_indices(unsigned array) const;
  [[nodiscard]] bool is_indirect() const;
  [[nodiscard]] bool has_sum() const;
  // Of each node: by other nodes, writes and totals.
  [[nodiscard]] std::vector<unsigned> uses() const;
  // An array starts at its lowest subscript, so this counts from there.
  [[nodiscard]] std::uint64_t position_of(const Element& element) const;
  // Such as x[4*i+1].
  [[nodiscard]] std::string text_of(const Element& element) const;
  // Eight hex digits, the same for every spelling of the body and in every release.
  [[nodiscard]] std::string hash() const;
};

}  // namespace vbench::loop
