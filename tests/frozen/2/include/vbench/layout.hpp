// Where a case's arrays lie within one allocation.
#pragma once

#include <cstddef>
#include <vbench/case.hpp>

namespace vbench {

// With room for a loop's totals.
inline constexpr unsigned max_arrays = max_loop_arrays + 1;

struct Arrays {
  std::array<std::byte*, max_arrays> starts{};

  std::byte*& operator[](Array array) { return starts.at(static_cast<std::size_t>(array)); }
  std::byte* operator[](Array array) const { return starts.at(static_cast<std::size_t>(array)); }

  // An op's arrays from `bytes` on. A reduction's result does not move.
  [[nodiscard]] Arrays from(std::uint64_t bytes, Op op) const {
    Arrays part = *this;
    for (const Array array : every_array) {
      if (info(op).reads(array) || info(op).role(array) == ArrayRole::output) part[array] += bytes;
    }
    return part;
  }
};

class Layout {
 public:
  // For a backend that holds only `bytes_of(shape)` of each array.
  template <class BytesOf>
  Layout(const Case& c, BytesOf bytes_of)
      : starts_(static_cast<std::size_t>(c.totals_array()) + 2) {
    // A loop's vector loads may run over the end of an array.
    const std::uint64_t slack = c.loop ? 16 : 0;
    for (const ArrayShape& shape : c.arrays())
      starts_[static_cast<std::size_t>(shape.array) + 1] = std::invoke(bytes_of, shape) + slack;
    for (std::size_t i = 1; i < starts_.size(); ++i)
      starts_[i] = starts_[i - 1] + padded(starts_[i]);
  }
  explicit Layout(const Case& c) : Layout(c, &ArrayShape::bytes) {}

  [[nodiscard]] std::uint64_t bytes() const { return starts_.back(); }
  [[nodiscard]] Arrays at(std::byte* base) const {
    Arrays arrays;
    for (std::size_t i = 0; i + 1 < starts_.size(); ++i) arrays.starts.at(i) = base + starts_[i];
    return arrays;
  }

 private:
  // Equal offsets within a page keep loads clear of the stores just before them. An odd number of
  // pages keeps power-of-two arrays out of each other's cache sets, and leaves room for the totals.
  static std::uint64_t padded(std::uint64_t bytes) { return ((bytes + 4095) / 4096 | 1U) * 4096; }

  std::vector<std::uint64_t> starts_;  // and the end
};

// For Backend::view.
inline View whole_view(const Arrays& arrays, Array array, const Case& c) {
  if (!c.loop) return {arrays[array], 0, info(c.op).length(array, c.n)};
  return {arrays[array], 0,
          array == c.totals_array() ? c.loop->combiners.size()
                                    : c.loop->shape_of(array, c.type, c.n).length};
}

// For a backend's loops over the arrays that travel.
inline std::vector<Array> inputs_of(Op op) {
  std::vector<Array> inputs;
  for (const Array array : every_array) {
    if (info(op).reads(array)) inputs.push_back(array);
  }
  return inputs;
}

}  // namespace vbench
