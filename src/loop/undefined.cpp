#include "loop/undefined.hpp"

#include <fmt/format.h>

#include "loop/forecast.hpp"
#include "loop/pruning.hpp"

namespace vbench::loop {
namespace {

// The arrays, then the scalars, that reach the node.
Strings names_behind(Tree tree, unsigned node) {
  tree.writes = {{{}, node}};
  tree.totals.clear();
  const std::vector<bool> live = live_nodes(tree);
  Strings names;
  for (const Kind kind : {Kind::load, Kind::scalar}) {
    for (std::size_t position = 0; position < live.size(); ++position) {
      const Node& each = tree.nodes[position];
      if (live[position] && each.kind == kind)
        append_new(names, kind == Kind::load ? tree.arrays[tree.reads[each.slot].array]
                                             : tree.scalars[each.slot]);
    }
  }
  return names;
}

// The ends of each range are tried too, since a sample seldom has the worst of a hundred million.
template <class T>
bool avoids_faults(Definition definition, const Case& c, std::uint64_t seed, std::uint64_t i,
                   const Strings& names) {
  Oracle<T> oracle(definition, c, {definition, c, seed});
  for (std::uint64_t each = 0; each <= std::min(c.n, sampled_iterations); ++each) {
    oracle.start(each == 0 ? i : each - 1);
    if (oracle.fault()) return false;
  }
  const Definition whole = definition;
  for (std::uint64_t corner = 0; corner < 16; ++corner) {
    for (std::size_t name = 0; name < names.size(); ++name) {
      const Range range = whole.range_of(names[name], c.type);
      const double end = (corner >> (name % 4)) % 2 == 0 ? range.low : range.high;
      definition.lets[names[name]] = {end, end};
    }
    Oracle<T> at_corner(definition, c, {definition, c, seed});
    at_corner.start(i);
    if (at_corner.fault()) return false;
  }
  return true;
}

template <class T>
std::string remedy_for(const Definition& definition, const Case& c, std::uint64_t seed,
                       std::uint64_t i, unsigned node) {
  constexpr std::size_t most_names = 8;
  constexpr std::array<Range, 9> candidates{{{0.5, 2},
                                             {3, 4},
                                             {0.1, 0.4},
                                             {-2, -1},
                                             {10, 20},
                                             {0.001, 0.002},
                                             {-20, -10},
                                             {1e3, 2e3},
                                             {2e6, 3e6}}};
  Strings names = names_behind(definition.tree, node);
  names.resize(std::min(names.size(), most_names));
  for (const Range& range : candidates) {
    for (const auto& name : names) {
      Definition changed = definition;
      changed.lets[name] = {range.low,
                            contains(definition.tree.scalars, name) ? range.low : range.high};
      if (!changed.unsuited_to(c.type) && avoids_faults<T>(changed, c, seed, i, names))
        return fmt::format("--let {}={} avoids that", name, changed.lets[name].text());
    }
  }
  if (names.empty()) return "change the loop's numbers";
  return fmt::format("give {} the values of your own program, as in --let {}=VALUE or LOW..HIGH",
                     join(names), names.front());
}

template <class T>
std::string explain(const Definition& definition, const Case& c, std::uint64_t seed,
                    std::uint64_t i) {
  Oracle<T> oracle(definition, c, {definition, c, seed});
  oracle.start(i);
  const unsigned position = oracle.fault().value();
  const Node& node = definition.tree.nodes[position];
  Strings operands;
  for (unsigned each = 0; each < info(node.kind).operands; ++each)
    operands.push_back(
        fmt::format("{:.6g}", static_cast<double>(oracle.value_of(node.operands[each]).rounded())));
  const std::string_view name = info(node.kind).name;
  const std::string operation = node.kind >= Kind::sqrt
                                    ? fmt::format("{}({})", name, join(operands))
                                    : join(operands, fmt::format(" {} ", name));
  const bool has_domain =
      contains(std::array{Kind::divide, Kind::sqrt, Kind::log, Kind::pow}, node.kind);
  return fmt::format("at i = {} the loop computes {}, which {} in {}, so it cannot be verified; {}",
                     i, operation,
                     has_domain ? "is NaN or infinite, or within rounding of that," : "overflows",
                     vbench::info(c.type).name, remedy_for<T>(definition, c, seed, i, position));
}

}  // namespace

std::string explain_undefined(const Definition& definition, const Case& c, std::uint64_t seed,
                              std::uint64_t i) {
  return with_type(c.type, [&]<class T>() { return explain<T>(definition, c, seed, i); });
}

}  // namespace vbench::loop
