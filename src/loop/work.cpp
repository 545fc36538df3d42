#include "loop/work.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "loop/source.hpp"

namespace vbench::loop {
namespace {

// Those of [first, end) that the accesses reach, each of which spans all of it.
std::uint64_t reached_within(const std::vector<Access>& accesses, std::uint64_t first,
                             std::uint64_t end) {
  constexpr std::uint64_t most_marks = 256;
  const auto count_of = [&](std::uint64_t residue, std::uint64_t period) {
    return (end + period - 1 - residue) / period - (first + period - 1 - residue) / period;
  };
  std::uint64_t period = 1;
  std::uint64_t least_stride = UINT64_MAX;
  std::uint64_t separately = 0;
  for (const Access& access : accesses) {
    least_stride = std::min(least_stride, access.stride);
    if (period / least_stride <= most_marks) period = std::lcm(period, access.stride);
    separately += count_of(access.offset % access.stride, access.stride);
  }
  // Strides with so long a common period seldom meet.
  if (period / least_stride > most_marks) return std::min(separately, end - first);
  std::set<std::uint64_t> residues;
  for (const Access& access : accesses) {
    for (std::uint64_t at = access.offset % access.stride; at < period; at += access.stride)
      residues.insert(at);
  }
  std::uint64_t count = 0;
  for (const std::uint64_t residue : residues) count += count_of(residue, period);
  return count;
}

// An index array is a permutation, so it reaches what a stride of one does.
std::uint64_t distinct_elements(const std::vector<Access>& accesses, std::uint64_t n) {
  std::set<std::uint64_t> bounds;
  for (const Access& access : accesses) bounds.insert({access.offset, end_of(access, n)});
  std::uint64_t count = 0;
  std::uint64_t first = 0;
  for (const std::uint64_t end : bounds) {
    std::vector<Access> spanning;
    std::ranges::copy_if(accesses, std::back_inserter(spanning), [&](const Access& access) {
      return access.offset <= first && end_of(access, n) >= end;
    });
    count += reached_within(spanning, first, end);
    first = end;
  }
  return count;
}

std::vector<Access> accesses_of(const Tree& tree) {
  std::vector<Access> accesses;
  const auto add = [&](const Element& element, bool written) {
    accesses.push_back({element.array, written ? 1U : 0U, element.index_array ? 1U : 0U,
                        element.index_array.value_or(0), static_cast<std::uint64_t>(element.stride),
                        tree.position_of(element)});
  };
  for (const Element& read : tree.reads) add(read, false);
  for (const Write& write : tree.writes) add(write.element, true);
  for (unsigned array = 0; array < tree.arrays.size(); ++array) {
    if (tree.holds_indices(array)) add({array}, false);
  }
  return accesses;
}

std::uint64_t moved_bytes(const Tree& tree, Type type, std::uint64_t n) {
  std::map<std::pair<unsigned, bool>, std::vector<Access>> streams;
  for (const Access& access : accesses_of(tree))
    streams[{access.array, access.written != 0}].push_back(access);
  std::uint64_t bytes = 0;
  for (const auto& [stream, accesses] : streams) {
    bytes += distinct_elements(accesses, n) *
             (tree.holds_indices(stream.first) ? sizeof(LoopIndex) : vbench::info(type).size);
  }
  return bytes;
}

std::uint64_t flops_of(const Tree& tree) {
  std::uint64_t flops = tree.totals.size();
  for (const Node& node : tree.nodes) flops += info(node.kind).flops;
  return flops;
}

std::string scalar_bytes(const Definition& definition, Type type) {
  std::string bytes;
  for (const auto& name : definition.tree.scalars) {
    with_type(type, [&]<class T>() {
      const T value = as_element<T>(definition.range_of(name, type).low);
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    });
  }
  return bytes;
}

}  // namespace

Loop loop_of(const Definition& definition, Type type, std::uint64_t n) {
  const Tree& tree = definition.tree;
  Loop made{symbol_of(definition, type),
            definition.is_shipped ? "" : source_of(definition, type),
            accesses_of(tree),
            {},
            scalar_bytes(definition, type),
            moved_bytes(tree, type, n),
            n * flops_of(tree),
            statements_in_c(tree)};
  for (const Total& total : tree.totals) made.combiners.push_back(total.combiner);
  return made;
}

Understanding understanding_of(const Definition& definition, Type type) {
  // So many that the ends of the arrays do not show.
  constexpr std::uint64_t many = 1ULL << 40U;
  const Tree& tree = definition.tree;
  Understanding seen{
      {}, {}, {}, {}, {}, (moved_bytes(tree, type, many) + many / 2) / many, flops_of(tree)};
  const auto let = [&](const std::string& name) {
    return name + "=" + definition.range_of(name, type).text();
  };
  for (const Element& read : tree.reads) {
    append_new(seen.reads, tree.arrays[read.array]);
    append_new(seen.ranges, let(tree.arrays[read.array]));
  }
  for (unsigned array = 0; array < tree.arrays.size(); ++array) {
    if (tree.holds_indices(array)) seen.reads.push_back(tree.arrays[array]);
  }
  for (const Write& write : tree.writes) append_new(seen.writes, tree.arrays[write.element.array]);
  for (const Total& total : tree.totals) {
    seen.reductions.push_back(fmt::format("{} ({})", total.name,
                                          total.combiner == Combiner::sum       ? "sum"
                                          : total.combiner == Combiner::maximum ? "max"
                                                                                : "min"));
  }
  std::ranges::transform(tree.scalars, std::back_inserter(seen.scalars), let);
  return seen;
}

}  // namespace vbench::loop
