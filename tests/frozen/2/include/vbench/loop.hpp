// A user's loop as a backend sees it, and the arrays of any case.
#pragma once

#include <vbench/abi.h>

#include <algorithm>
#include <string>
#include <vbench/ops.hpp>
#include <vector>

namespace vbench {

inline constexpr unsigned max_loop_arrays = 16;
inline constexpr unsigned max_loop_scalars = 256;
inline constexpr unsigned max_loop_totals = 64;

// What an index array holds.
using LoopIndex = std::uint32_t;
using Access = vbench_access;

// Past the last position that n iterations reach.
constexpr std::uint64_t end_of(const Access& access, std::uint64_t n) {
  return access.stride * (n - 1) + access.offset + 1;
}

struct Slice {
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  [[nodiscard]] constexpr std::uint64_t end() const { return first + count; }
};

struct ArrayShape {
  Array array;
  ArrayRole role;
  std::uint64_t element_bytes;
  std::uint64_t length;
  std::uint64_t n;  // iterations
  // Iteration i keeps to `span` positions from stride*i on. With a stride of 0, it may be anywhere.
  std::uint64_t stride = 1;
  std::uint64_t span = 1;

  [[nodiscard]] bool is_read() const {
    return role == ArrayRole::input || role == ArrayRole::input_and_output;
  }
  [[nodiscard]] bool is_written() const {
    return role == ArrayRole::output || role == ArrayRole::input_and_output;
  }
  [[nodiscard]] std::uint64_t bytes() const { return length * element_bytes; }

  // These iterations' part, of parts that cover the array once. No later iteration writes to it.
  [[nodiscard]] Slice part_of(Slice iterations) const {
    const auto start = [&](std::uint64_t i) { return i < n ? stride * i : length; };
    return {start(iterations.first), start(iterations.end()) - start(iterations.first)};
  }
  // Past all that the first `count` iterations read.
  [[nodiscard]] std::uint64_t reach_of(std::uint64_t count) const {
    if (count == 0) return 0;
    return stride == 0 ? length : std::min(length, stride * (count - 1) + std::max(stride, span));
  }
};

// abi.h explains the fields.
struct Loop {
  std::string symbol;
  std::string source = {};
  std::vector<Access> accesses = {};
  std::vector<Combiner> combiners = {};
  std::string scalars = {};
  std::uint64_t moved_bytes = 0;
  std::uint64_t flops = 0;
  std::string statements = {};

  // The results of its reductions are one more array, after the others.
  [[nodiscard]] Array totals_array() const {
    std::uint32_t count = 0;
    for (const Access& access : accesses) count = std::max(count, access.array + 1);
    return static_cast<Array>(count);
  }

  [[nodiscard]] ArrayShape shape_of(Array array, Type type, std::uint64_t n) const {
    ArrayShape shape{array, ArrayRole::input, info(type).size, 0, n};
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
    bool is_regular = true;
    for (const Access& access : accesses) {
      if (access.indirect != 0 && static_cast<Array>(access.index_array) == array)
        shape.element_bytes = sizeof(LoopIndex);
      if (static_cast<Array>(access.array) != array) continue;
      is_regular &= access.indirect == 0 && (reads + writes == 0 || access.stride == shape.stride);
      ++(access.written != 0 ? writes : reads);
      shape.stride = access.stride;
      shape.span = std::max(shape.span, access.offset + 1);
      shape.length = std::max(shape.length, end_of(access, n));
    }
    // What the writes leave out must travel too, to come back unchanged.
    if (writes > 0)
      shape.role = reads == 0 && writes * n == shape.length ? ArrayRole::output
                                                            : ArrayRole::input_and_output;
    if (!is_regular || (writes > 0 && shape.span > shape.stride)) shape.stride = 0;
    return shape;
  }
};

}  // namespace vbench
