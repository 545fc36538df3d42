#include "loop/pruning.hpp"

namespace vbench::loop {

static unsigned slot_among(Strings& names, const std::string& name) {
  append_new(names, name);
  return static_cast<unsigned>(std::ranges::find(names, name) - names.begin());
}

std::vector<bool> live_nodes(const Tree& tree) {
  std::vector<bool> live(tree.nodes.size());
  for (const Write& write : tree.writes) live[write.node] = true;
  for (const Total& total : tree.totals) live[total.node] = true;
  for (std::size_t position = live.size(); position-- > 0;) {
    const Node& node = tree.nodes[position];
    for (unsigned i = 0; live[position] && i < info(node.kind).operands; ++i)
      live[node.operands[i]] = true;
  }
  return live;
}

Tree pruned(const Tree& tree, const std::vector<bool>& live) {
  Tree kept;
  const auto renumbered = [&](Element element) {
    element.array = slot_among(kept.arrays, tree.arrays[element.array]);
    if (element.index_array)
      element.index_array = slot_among(kept.arrays, tree.arrays[*element.index_array]);
    return element;
  };
  std::vector<unsigned> moved_to(live.size());
  for (std::size_t position = 0; position < live.size(); ++position) {
    if (!live[position]) continue;
    Node node = tree.nodes[position];
    for (unsigned& operand : node.operands) operand = moved_to[operand];
    if (node.kind == Kind::scalar) node.slot = slot_among(kept.scalars, tree.scalars[node.slot]);
    if (node.kind == Kind::load) {
      kept.reads.push_back(renumbered(tree.reads[node.slot]));
      node.slot = static_cast<unsigned>(kept.reads.size() - 1);
    }
    moved_to[position] = static_cast<unsigned>(kept.nodes.size());
    kept.nodes.push_back(node);
  }
  for (const Write& write : tree.writes)
    kept.writes.push_back({renumbered(write.element), moved_to[write.node]});
  for (const Total& total : tree.totals)
    kept.totals.push_back({total.name, total.combiner, moved_to[total.node]});
  return kept;
}

}  // namespace vbench::loop
