// The arithmetic of every op, for scalars and SIMD vectors alike. There is no include guard:
// SIMD code includes this again in each target's namespace, with its own VBENCH_FORMULA.

// One element of a map, one term of a reduction, or one link of poly's chain, whose running value
// is `b`. `s` is constant_of<T>(op).
template <Op op, class V>
VBENCH_FORMULA V formula([[maybe_unused]] V a, [[maybe_unused]] V b, [[maybe_unused]] V s) {
  if constexpr (op == Op::add) {
    return a + b;
  } else if constexpr (op == Op::copy || op == Op::sum) {
    return a;
  } else if constexpr (op == Op::scale) {
    return s * a;
  } else if constexpr (op == Op::triad || op == Op::poly) {
    return a + s * b;
  } else if constexpr (op == Op::axpy) {
    return s * a + b;
  } else {
    static_assert(op == Op::dot);
    return a * b;
  }
}

// The op's whole value at one index.
template <Op op, class V>
VBENCH_FORMULA V evaluate(V a, V b, V s, [[maybe_unused]] unsigned intensity) {
  if constexpr (op == Op::poly) {
    V chain = a;
    for (unsigned link = 0; link < intensity; ++link) chain = formula<op>(a, chain, s);
    return chain;
  } else {
    return formula<op>(a, b, s);
  }
}

// Replaces each of `b` with the op's value. The chains of poly advance together, which hides the
// latency of a multiply-add.
template <Op op, int count, class V>
VBENCH_FORMULA void evaluate_many(const V* a, V* b, V s, [[maybe_unused]] unsigned intensity) {
  if constexpr (op == Op::poly) {
    for (int i = 0; i < count; ++i) b[i] = a[i];
#ifdef __CUDA_ARCH__
#pragma unroll 16
#endif
    for (unsigned link = 0; link < intensity; ++link) {
      for (int i = 0; i < count; ++i) b[i] = formula<op>(a[i], b[i], s);
    }
  } else {
    for (int i = 0; i < count; ++i) b[i] = formula<op>(a[i], b[i], s);
  }
}
