// An op's formula as a tree, from which its kernels, its flops and its check all follow.
#pragma once

#include <array>
#include <cstdint>

namespace vbench::tree {

enum class Kind : std::uint8_t {
  a,         // an element of that array
  b,         // likewise
  s,         // the op's constant
  previous,  // the value of the link before; the first link gets `a`
  add,
  multiply,
};

struct Node {
  Kind kind = Kind::a;
  unsigned left = 0;  // an operator's operands, as positions in the tree
  unsigned right = 0;
};

// Operands stand before their operator, so the root is last.
struct Expression {
  std::array<Node, 31> nodes{};
  unsigned size = 0;

  [[nodiscard]] constexpr unsigned root() const { return size - 1; }
  [[nodiscard]] constexpr unsigned count(Kind kind) const {
    unsigned found = 0;
    for (unsigned i = 0; i < size; ++i) found += nodes[i].kind == kind ? 1 : 0;
    return found;
  }
  [[nodiscard]] constexpr unsigned operations() const {
    return count(Kind::add) + count(Kind::multiply);
  }
};

constexpr Expression leaf(Kind kind) { return {{Node{kind}}, 1}; }

constexpr Expression joined(Kind kind, Expression left, const Expression& right) {
  const unsigned offset = left.size;
  for (unsigned i = 0; i < right.size; ++i) {
    const Node& node = right.nodes[i];
    left.nodes[offset + i] = {node.kind, node.left + offset, node.right + offset};
  }
  left.size += right.size + 1;
  left.nodes[left.root()] = {kind, offset - 1, offset + right.root()};
  return left;
}

constexpr Expression operator+(const Expression& left, const Expression& right) {
  return joined(Kind::add, left, right);
}
constexpr Expression operator*(const Expression& left, const Expression& right) {
  return joined(Kind::multiply, left, right);
}

}  // namespace vbench::tree
