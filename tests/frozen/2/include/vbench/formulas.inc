// The arithmetic of every op, for scalars and SIMD vectors alike. There is no include guard:
// SIMD code includes this again in each target's namespace, with its own VBENCH_FORMULA.

template <class Node, class V>
VBENCH_FORMULA V value_of_node([[maybe_unused]] V a, [[maybe_unused]] V b, [[maybe_unused]] V s) {
  using Left = typename Node::Left;
  using Right = typename Node::Right;
  if constexpr (Node::kind == tree::Kind::add) {
    return value_of_node<Left>(a, b, s) + value_of_node<Right>(a, b, s);
  } else if constexpr (Node::kind == tree::Kind::multiply) {
    return value_of_node<Left>(a, b, s) * value_of_node<Right>(a, b, s);
  } else if constexpr (Node::kind == tree::Kind::a) {
    return a;
  } else if constexpr (Node::kind == tree::Kind::s) {
    return s;
  } else {
    return b;
  }
}

// One element of a map, one term of a reduction, or one link of a chain, whose previous value is
// `b`. `s` is constant_of<T>(op).
template <Op op, class V>
VBENCH_FORMULA V formula(V a, V b, V s) {
  return value_of_node<FormulaNode<op, root_of<op>>>(a, b, s);
}

// The op's whole value at one index.
template <Op op, class V>
VBENCH_FORMULA V evaluate(V a, V b, V s, [[maybe_unused]] unsigned intensity) {
  if constexpr (is_chained<op>) {
    V chain = a;
    for (unsigned link = 0; link < intensity; ++link) chain = formula<op>(a, chain, s);
    return chain;
  } else {
    return formula<op>(a, b, s);
  }
}

// Replaces each of `b` with the op's value. Chains advance together, which hides the
// latency of a multiply-add.
template <Op op, int count, class V>
VBENCH_FORMULA void evaluate_many(const V* a, V* b, V s, [[maybe_unused]] unsigned intensity) {
  if constexpr (is_chained<op>) {
    for (int i = 0; i < count; ++i) b[i] = a[i];
#if defined(__CUDA_ARCH__) || defined(__AMDGCN__)
#pragma unroll 16
#endif
    for (unsigned link = 0; link < intensity; ++link) {
      for (int i = 0; i < count; ++i) b[i] = formula<op>(a[i], b[i], s);
    }
  } else {
    for (int i = 0; i < count; ++i) b[i] = formula<op>(a[i], b[i], s);
  }
}
