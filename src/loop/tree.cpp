#include "loop/tree.hpp"

#include <fmt/format.h>

#include <boost/crc.hpp>

namespace vbench::loop {
namespace {

constexpr std::array<KindInfo, static_cast<std::size_t>(Kind::max) + 1> kinds{{
    {"number", 0},
    {"scalar", 0},
    {"load", 0},
    {"i", 0},
    {"truncate", 1},
    {"negate", 1},
    {"!", 1},
    {"+", 2, 1},
    {"-", 2, 1},
    {"*", 2, 1},
    {"/", 2, 1},
    {"<", 2},
    {"<=", 2},
    {"==", 2},
    {"!=", 2},
    {"&&", 2},
    {"||", 2},
    {"?:", 3},
    {"sqrt", 1, 1, true},
    {"exp", 1, 1, true},
    {"log", 1, 1, true},
    {"sin", 1, 1, true},
    {"cos", 1, 1, true},
    {"tanh", 1, 1, true},
    {"pow", 2, 1, true},
    {"fma", 3, 2},
    {"abs", 1},
    {"min", 2, 1},
    {"max", 2, 1},
}};
constexpr auto first_function = static_cast<std::size_t>(Kind::sqrt);

std::string digest_of(const std::string& text) {
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return fmt::format("{:08x}", crc.checksum());
}

}  // namespace

const KindInfo& info(Kind kind) { return kinds.at(static_cast<std::size_t>(kind)); }

std::optional<Kind> function_named(std::string_view name) {
  if (name == "labs" || name == "llabs") return Kind::abs;
  for (std::size_t kind = first_function; kind < kinds.size(); ++kind) {
    const std::string plain(kinds[kind].name);
    const std::string in_c = kind >= static_cast<std::size_t>(Kind::abs) ? "f" + plain : plain;
    if (name == plain || name == in_c || name == in_c + "f" || name == in_c + "l")
      return static_cast<Kind>(kind);
  }
  return std::nullopt;
}

std::string function_names() {
  Strings names;
  for (std::size_t kind = first_function; kind < kinds.size(); ++kind)
    names.emplace_back(kinds[kind].name);
  return join(names);
}

std::vector<Element> Tree::elements() const {
  std::vector<Element> all = reads;
  for (const Write& write : writes) all.push_back(write.element);
  return all;
}

bool Tree::holds_indices(unsigned array) const {
  return std::ranges::any_of(elements(),
                             [&](const Element& each) { return each.index_array == array; });
}

bool Tree::is_indirect() const {
  return std::ranges::any_of(elements(),
                             [](const Element& each) { return each.index_array.has_value(); });
}

bool Tree::has_sum() const {
  return std::ranges::find(totals, Combiner::sum, &Total::combiner) != totals.end();
}

std::vector<unsigned> Tree::uses() const {
  std::vector<unsigned> counts(nodes.size());
  for (const Node& node : nodes) {
    for (unsigned i = 0; i < info(node.kind).operands; ++i) ++counts[node.operands[i]];
  }
  for (const Write& write : writes) ++counts[write.node];
  for (const Total& total : totals) ++counts[total.node];
  return counts;
}

std::uint64_t Tree::position_of(const Element& element) const {
  std::int64_t lowest = element.offset;
  for (const Element& other : elements()) {
    if (other.array == element.array) lowest = std::min(lowest, other.offset);
  }
  return static_cast<std::uint64_t>(element.offset - lowest);
}

std::string Tree::text_of(const Element& element) const {
  const std::string start = element.index_array   ? arrays[*element.index_array] + "[i]"
                            : element.stride == 1 ? "i"
                                                  : fmt::format("{}*i", element.stride);
  return fmt::format("{}[{}{}]", arrays[element.array], start,
                     element.offset == 0 ? "" : fmt::format("{:+}", element.offset));
}

std::string Tree::hash() const {
  Strings digests;
  for (const Node& node : nodes) {
    std::string text(info(node.kind).name);
    if (node.kind == Kind::number) text += fmt::format("{:.17e}", node.number);
    if (node.kind == Kind::scalar) text += scalars[node.slot];
    if (node.kind == Kind::load) text += text_of(reads[node.slot]);
    for (unsigned i = 0; i < info(node.kind).operands; ++i) text += " " + digests[node.operands[i]];
    digests.push_back(digest_of(text));
  }
  std::string whole;
  for (const Write& write : writes)
    whole += fmt::format("{}={};", text_of(write.element), digests[write.node]);
  for (const Total& total : totals)
    whole +=
        fmt::format("{} {} {};", total.name, static_cast<int>(total.combiner), digests[total.node]);
  return digest_of(whole);
}

}  // namespace vbench::loop
