// What a loop's arrays hold: a seeded function of the position, so any slice can be made and
// checked anywhere.
#pragma once

#include <bit>
#include <vbench/case.hpp>

#include "base/scramble.hpp"
#include "loop/definition.hpp"

namespace vbench::loop {

// Of 0 to n-1, by a value of --pattern.
class Permutation {
 public:
  Permutation(const std::string& pattern, std::uint64_t n, std::uint64_t key)
      : n_(n),
        key_(key),
        is_strided_(pattern.starts_with("stride")),
        k_(pattern == "sequential" ? 1 : n) {
    if (const auto colon = pattern.find(':'); colon != std::string::npos)
      k_ = std::min(n, to_number<std::uint64_t>(pattern.substr(colon + 1)).value());
  }

  std::uint64_t operator[](std::uint64_t i) const {
    if (is_strided_) return strided(i);
    if (k_ == n_) return shuffled(i, n_, key_);
    const std::uint64_t start = i / k_ * k_;
    return start + shuffled(i - start, std::min(k_, n_ - start), scramble(key_ + start));
  }

 private:
  // Each step is one-to-one on so many bits, and a value that is too large is shuffled again.
  static std::uint64_t shuffled(std::uint64_t value, std::uint64_t count, std::uint64_t key) {
    const auto bits = static_cast<unsigned>(std::bit_width(count - 1));
    do {
      for (unsigned round = 0; round < 4; ++round) {
        value = (value + (key >> (8 * round))) * 0x9e3779b97f4a7c15ULL & ((1ULL << bits) - 1);
        value ^= value >> (bits / 2 + 1);
      }
    } while (value >= count);
    return value;
  }

  // 0, K, 2K and so on, then 1, K+1 and so on.
  [[nodiscard]] std::uint64_t strided(std::uint64_t i) const {
    const std::uint64_t rows = n_ / k_;
    const std::uint64_t in_long_columns = n_ % k_ * (rows + 1);
    if (i < in_long_columns) return i % (rows + 1) * k_ + i / (rows + 1);
    return (i - in_long_columns) % rows * k_ + n_ % k_ + (i - in_long_columns) / rows;
  }

  std::uint64_t n_, key_;
  bool is_strided_;
  std::uint64_t k_;  // the stride, or the length of a shuffled run
};

template <class T>
class Contents {
 public:
  // With `only_signs`, every value is 1 or -1.
  Contents(const Definition& definition, const Case& c, std::uint64_t seed, bool only_signs = false)
      : only_signs_(only_signs) {
    for (const auto& name : definition.tree.arrays) {
      const std::uint64_t key = scramble(scramble(seed) + sources_.size() + 1);
      sources_.push_back({key, definition.range_of(name, c.type), {c.axis("pattern"), c.n, key}});
    }
  }

  [[nodiscard]] std::uint64_t index_at(unsigned array, std::uint64_t i) const {
    return sources_[array].indices[i];
  }

  [[nodiscard]] std::uint64_t position_of(const Access& access, std::uint64_t i) const {
    return access.offset +
           (access.indirect != 0 ? index_at(access.index_array, i) : access.stride * i);
  }

  [[nodiscard]] T at(unsigned array, std::uint64_t position) const {
    const auto& [key, range, indices] = sources_[array];
    const std::uint64_t bits = scramble(key + position);
    if constexpr (std::is_integral_v<T>) {
      return as_element<T>(range.low) +
             static_cast<T>(bits % (static_cast<std::uint64_t>(range.high - range.low) + 1));
    } else {
      if (only_signs_) return bits % 2 == 0 ? T{1} : T{-1};
      const auto share = static_cast<double>(static_cast<std::int64_t>(bits >> 11U)) * 0x1p-53;
      return static_cast<T>(range.low + (range.high - range.low) * share);
    }
  }

 private:
  struct Source {
    std::uint64_t key;
    Range range;
    Permutation indices;
  };

  std::vector<Source> sources_;
  bool only_signs_;
};

}  // namespace vbench::loop
