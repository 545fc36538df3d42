// One thing to measure, and a backend's answers about it.
#pragma once

#include <vbench/abi.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vbench/chain.hpp>
#include <vbench/loop.hpp>
#include <vector>

namespace vbench {

// abi.h explains the fields.
struct Case {
  Op op = Op::add;
  Type type = Type::f64;
  std::uint64_t n = 0;
  std::string variant = "tuned";
  std::string transfer = {};
  std::uint64_t block_x = 0;
  std::uint64_t block_y = 1;
  std::uint64_t grid = 0;
  unsigned device = 0;
  unsigned intensity = 0;
  bool cold_cache = false;
  unsigned rank = 0;
  unsigned ranks = 1;
  unsigned threads = 1;
  std::vector<std::uint32_t> cpus = {};
  std::uint64_t private_cache_bytes = 0;
  std::uint64_t cache_bytes = 0;
  unsigned numa_nodes = 1;
  std::map<std::string, std::string> axes = {};
  const vbench_services* services = nullptr;
  std::optional<Loop> loop = {};  // then `op` means nothing
  std::string tuning = {};        // an earlier run's note of that name; empty to calibrate

  // Empty for an axis that the case does not read.
  [[nodiscard]] std::string axis(const std::string& name) const {
    return axes.contains(name) ? axes.at(name) : "";
  }
  [[nodiscard]] bool is_latency() const { return !loop && op == Op::latency; }
  // Threads and ranks do not meet between repeats.
  [[nodiscard]] bool free_running() const { return axis("sync") == "none"; }
  // Every call is then inside the total, so a backend neither calibrates nor spoils its output.
  [[nodiscard]] bool starts_cold() const { return axis("start") == "cold"; }
  // The repeats of a sample's compute.
  [[nodiscard]] std::uint64_t steps() const {
    return axis("steps").empty() ? 1 : std::stoull(axis("steps"));
  }

  // Of its reductions, whose results are the elements of totals_array().
  [[nodiscard]] std::vector<Combiner> combiners() const {
    if (loop) return loop->combiners;
    return info(op).reduces ? std::vector{info(op).combiner} : std::vector<Combiner>{};
  }
  [[nodiscard]] bool reduces() const { return loop ? !loop->combiners.empty() : info(op).reduces; }
  [[nodiscard]] Array totals_array() const { return loop ? loop->totals_array() : Array::c; }
  [[nodiscard]] std::uint64_t totals_bytes() const { return combiners().size() * info(type).size; }

  // Those that it reads or writes. The totals are not among them.
  [[nodiscard]] std::vector<ArrayShape> arrays() const {
    std::vector<ArrayShape> shapes;
    const std::uint32_t count =
        loop ? static_cast<std::uint32_t>(totals_array()) : every_array.size();
    for (std::uint32_t number = 0; number < count; ++number) {
      const auto array = static_cast<Array>(number);
      const ArrayShape shape = loop
                                   ? loop->shape_of(array, type, n)
                                   : ArrayShape{array, info(op).role(array), info(type).size, n, n};
      if (shape.is_read() || shape.is_written()) shapes.push_back(shape);
    }
    return shapes;
  }
  [[nodiscard]] bool has_array(ArrayRole role) const {
    const auto shapes = arrays();
    return std::ranges::find(shapes, role, &ArrayShape::role) != shapes.end();
  }
  [[nodiscard]] bool writes_arrays() const {
    return has_array(ArrayRole::output) || has_array(ArrayRole::input_and_output);
  }

  [[nodiscard]] std::uint64_t array_bytes() const { return n * info(type).size; }
  [[nodiscard]] std::uint64_t held_bytes() const {
    return bytes_where([](const ArrayShape&) { return true; });
  }
  [[nodiscard]] std::uint64_t moved_bytes() const {
    if (is_latency()) return chain::loads_a_step * sizeof(chain::Place);
    return loop ? loop->moved_bytes : array_bytes() * info(op).arrays_moved();
  }
  [[nodiscard]] std::uint64_t input_bytes() const { return bytes_where(&ArrayShape::is_read); }
  [[nodiscard]] std::uint64_t output_bytes() const {
    return bytes_where(&ArrayShape::is_written) + totals_bytes();
  }
  [[nodiscard]] std::uint64_t flops() const {
    return loop ? loop->flops : n * info(op).flops * (info(op).chained ? intensity : 1);
  }

  template <class Test>
  [[nodiscard]] std::uint64_t bytes_where(Test counts) const {
    std::uint64_t bytes = 0;
    for (const ArrayShape& shape : arrays())
      bytes += std::invoke(counts, shape) ? shape.bytes() : 0;
    return bytes;
  }
};

struct View {
  void* data = nullptr;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

using Execution = vbench_execution;

// Part `index` of n elements cut into `parts`, each starting at a multiple of `granule`.
constexpr Slice slice_of(std::uint64_t n, std::uint64_t index, std::uint64_t parts,
                         std::uint64_t granule = 1) {
  const std::uint64_t granules = (n + granule - 1) / granule;
  const auto start = [&](std::uint64_t part) {
    return std::min(n, granule * (granules / parts * part + std::min(part, granules % parts)));
  };
  return {start(index), start(index + 1) - start(index)};
}

}  // namespace vbench
