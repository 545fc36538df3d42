// Inputs are a seeded function of the index, so any slice can be made and checked anywhere.
#pragma once

#include <bit>
#include <cmath>
#include <vbench/ops.hpp>

#include "base/scramble.hpp"

namespace vbench {

// Never zero, with a mean of zero: a plain f32 sum of many positive values stops growing.
template <class T>
class Input {
 public:
  // Floating-point values have magnitudes from 1 to 2 and full mantissas.
  Input(std::uint64_t seed, Array array)
      : key_(scramble(2 * seed + static_cast<std::uint64_t>(array) + 1)) {}

  // Whole numbers so small that f32 sums n products of a and b exactly, in any order. They are as
  // varied as n allows, so that dropped elements rarely cancel.
  static Input exact(std::uint64_t seed, Array array, std::uint64_t n) {
    Input input(seed, array);
    const double room = 0x1p24 / (8 * std::sqrt(static_cast<double>(n)));
    input.whole_limit_ =
        array == Array::a
            ? std::bit_floor(static_cast<unsigned>(std::fmin(std::fmax(room, 1), 1024)))
            : 1;
    return input;
  }

  T operator[](std::uint64_t index) const {
    const std::uint64_t bits = scramble(key_ + index);
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(bits) != 0 ? static_cast<T>(bits) : T{1};
    } else {
      using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
      constexpr Bits sign = Bits{1} << (8 * sizeof(T) - 1);
      constexpr Bits mantissa = (Bits{1} << (std::numeric_limits<T>::digits - 1)) - 1;
      const auto own = static_cast<Bits>(bits);
      const Bits magnitude = whole_limit_ == 0
                                 ? std::bit_cast<Bits>(T{1}) | (own & mantissa)
                                 : std::bit_cast<Bits>(static_cast<T>(
                                       1 + (static_cast<unsigned>(own) & (whole_limit_ - 1))));
      return std::bit_cast<T>(static_cast<Bits>(magnitude | (own & sign)));
    }
  }

 private:
  std::uint64_t key_;
  unsigned whole_limit_ = 0;
};

}  // namespace vbench
