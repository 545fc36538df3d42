// The functions that generated source calls. Compiled at run time too, as element.hpp is.
#pragma once

#include "loops/element.hpp"

// The suffix is the f of C's functions for floats.
#if defined(SYCL_LANGUAGE_VERSION)
#include <sycl/sycl.hpp>
#define VBENCH_LIBRARY(name, suffix) ::sycl::name
#elif defined(__CUDACC__) || defined(__HIP__)
#define VBENCH_LIBRARY(name, suffix) ::name##suffix
#elif defined(__clang__) && (defined(__NVPTX__) || defined(__AMDGCN__))
#include <cmath>  // Clang's offload finds a GPU's functions only through this
#define VBENCH_LIBRARY(name, suffix) ::name##suffix
#else
#define VBENCH_LIBRARY(name, suffix) __builtin_##name##suffix
#endif

// glibc has these for vectors too, but declares that only under -ffast-math.
#if defined(VBENCH_VECTOR_MATH) && defined(__x86_64__) && !defined(__clang__)
#include <features.h>
#define VBENCH_VECTORS(name, ...)                              \
  extern "C" __attribute__((simd("notinbranch"))) double name( \
      double __VA_OPT__(, double)) noexcept;                   \
  extern "C" __attribute__((simd("notinbranch"))) float name##f(float __VA_OPT__(, float)) noexcept;
#if __GLIBC_MINOR__ >= 22
VBENCH_VECTORS(exp)
VBENCH_VECTORS(log)
VBENCH_VECTORS(sin)
VBENCH_VECTORS(cos)
VBENCH_VECTORS(pow, of_two)
#endif
#if __GLIBC_MINOR__ >= 35
VBENCH_VECTORS(tanh)
#endif
#endif

#define VBENCH_FUNCTION(name)                         \
  template <class T, class... More>                   \
  VBENCH_INLINE T name(T first, More... more) {       \
    if constexpr (sizeof(T) == 4) {                   \
      return VBENCH_LIBRARY(name, f)(first, more...); \
    } else {                                          \
      return VBENCH_LIBRARY(name, )(first, more...);  \
    }                                                 \
  }

namespace vbench::element::math {

VBENCH_FUNCTION(sqrt)
VBENCH_FUNCTION(exp)
VBENCH_FUNCTION(log)
VBENCH_FUNCTION(sin)
VBENCH_FUNCTION(cos)
VBENCH_FUNCTION(tanh)
VBENCH_FUNCTION(pow)
VBENCH_FUNCTION(fabs)

template <class T>
VBENCH_INLINE T fma(T a, T b, T c) {
  if constexpr (is_integer<T>) {
    return a * b + c;
  } else if constexpr (sizeof(T) == 4) {
    return VBENCH_LIBRARY(fma, f)(a, b, c);
  } else {
    return VBENCH_LIBRARY(fma, )(a, b, c);
  }
}

template <class T>
VBENCH_INLINE T abs(T a) {
  if constexpr (is_integer<T>) {
    return ordered(a) < 0 ? T(0) - a : a;
  } else {
    return fabs(a);
  }
}

template <class T>
VBENCH_INLINE T min(T a, T b) {
  return Minimum<T>::combine(a, b);
}

template <class T>
VBENCH_INLINE T max(T a, T b) {
  return Maximum<T>::combine(a, b);
}

// An integer division never traps: vbench refuses inputs that make a result depend on one by zero.
template <class T>
VBENCH_INLINE T divide(T a, T b) {
  if constexpr (is_integer<T>) {
    return b == 0 || ordered(b) == -1 ? T(0) - a : T(ordered(a) / ordered(b));
  } else {
    return a / b;
  }
}

}  // namespace vbench::element::math
