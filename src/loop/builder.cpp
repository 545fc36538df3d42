#include "loop/builder.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <vbench/loop.hpp>

#include "loop/mistake.hpp"
#include "loop/pruning.hpp"

namespace vbench::loop {
namespace {

constexpr std::size_t max_nodes = 4096;
constexpr std::size_t max_reads = 256;
constexpr double max_stride = 1 << 20;
constexpr double max_offset = 1 << 30;

constexpr std::string_view independence =
    "so each iteration depends on another, and they cannot run in parallel";

Combiner combiner_of(Kind joining) {
  return joining == Kind::add   ? Combiner::sum
         : joining == Kind::max ? Combiner::maximum
                                : Combiner::minimum;
}

// Whether one element is ever the other of another iteration. An index array never repeats itself.
bool may_meet(const Element& left, const Element& right) {
  if (left.array != right.array || left == right) return false;
  return left.index_array || right.index_array ||
         (left.offset - right.offset) % std::gcd(left.stride, right.stride) == 0;
}

}  // namespace

// stride*i + offset, plus a loaded index if there is one.
struct Builder::Linear {
  double stride = 0;
  double offset = 0;
  std::optional<Element> index = {};

  [[nodiscard]] bool is_constant() const { return stride == 0 && !index; }
  [[nodiscard]] std::optional<Linear> times(double factor) const {
    return index ? std::nullopt : std::optional(Linear{stride * factor, offset * factor});
  }
};

unsigned Builder::add(const Node& node) {
  if (tree_.nodes.size() == max_nodes)
    throw Mistake{node.at,
                  fmt::format("past the limit of {} operations; split the loop", max_nodes)};
  tree_.nodes.push_back(node);
  return static_cast<unsigned>(tree_.nodes.size() - 1);
}

Value Builder::number(double value, bool is_integer, std::size_t at) {
  return {add({.number = value, .at = at}), is_integer};
}

Value Builder::apply(Kind kind, const std::vector<Value>& operands, std::size_t at) {
  const auto constant = [&](std::size_t operand) {
    const Node& node = tree_.nodes[operands[operand].node];
    return node.kind == Kind::number ? node.number : std::nan("");
  };
  // As every compiler does.
  if (kind == Kind::pow && constant(1) == 2)
    return {apply(Kind::multiply, {operands[0], operands[0]}, at).node};
  Node node{.kind = kind, .at = at};
  std::ranges::transform(operands, node.operands.begin(), &Value::node);
  const bool of_integers =
      std::all_of(operands.begin() + (kind == Kind::choose ? 1 : 0), operands.end(),
                  [](const Value& operand) { return operand.is_integer; });
  const bool is_truth = kind == Kind::logical_not || (kind >= Kind::less && kind <= Kind::either);
  const Value value{add(node), kind == Kind::truncate || is_truth ||
                                   (of_integers && !info(kind).needs_fractions)};
  const bool may_round =
      kind == Kind::divide && of_integers && std::fmod(constant(0), constant(1)) != 0;
  return may_round ? apply(Kind::truncate, {value}, at) : value;
}

unsigned Builder::slot_of(const Token& name, Use use) {
  Strings& names = use == Use::array ? tree_.arrays : tree_.scalars;
  const bool is_otherwise = use == Use::array
                                ? name.text == "i" || contains(tree_.scalars, name.text) ||
                                      temporaries_.contains(name.text)
                                : contains(tree_.arrays, name.text);
  if (is_otherwise) {
    throw Mistake{name.at,
                  fmt::format("'{0}' stands both with and without a subscript; write {0}[i] "
                              "each time, or rename one",
                              name.text)};
  }
  append_new(names, std::string(name.text));
  if (const std::size_t most = use == Use::array ? max_loop_arrays : max_loop_scalars;
      names.size() > most) {
    throw Mistake{name.at, fmt::format("past the limit of {} {}; split the loop", most,
                                       use == Use::array ? "arrays" : "scalars")};
  }
  return static_cast<unsigned>(std::ranges::find(names, name.text) - names.begin());
}

Value Builder::named(const Token& name) {
  if (const auto found = temporaries_.find(name.text); found != temporaries_.end())
    return found->second;
  if (name.text == "i") return {add({.kind = Kind::index, .at = name.at}), true};
  if (name.text == "M_PI") return number(std::numbers::pi, false, name.at);
  if (name.text == "M_E") return number(std::numbers::e, false, name.at);
  return {add({.kind = Kind::scalar, .slot = slot_of(name, Use::scalar), .at = name.at})};
}

std::optional<Builder::Linear> Builder::linear_form(unsigned position, unsigned depth) const {
  constexpr unsigned deepest = 8;
  const Node& node = tree_.nodes[position];
  if (node.kind == Kind::number) return Linear{0, node.number};
  if (node.kind == Kind::index) return Linear{1, 0};
  if (node.kind == Kind::load) return Linear{0, 0, tree_.reads[node.slot]};
  if (depth == deepest || info(node.kind).operands == 0) return std::nullopt;
  const auto left = linear_form(node.operands[0], depth + 1);
  if (!left || node.kind == Kind::truncate) return left;
  if (node.kind == Kind::negate) return left->times(-1);
  if (node.kind != Kind::add && node.kind != Kind::subtract && node.kind != Kind::multiply)
    return std::nullopt;
  auto right = linear_form(node.operands[1], depth + 1);
  if (right && node.kind == Kind::subtract) right = right->times(-1);
  if (!right || (left->index && right->index)) return std::nullopt;
  if (node.kind != Kind::multiply) {
    return Linear{left->stride + right->stride, left->offset + right->offset,
                  left->index ? left->index : right->index};
  }
  if (left->is_constant()) return right->times(left->offset);
  return right->is_constant() ? left->times(right->offset) : std::nullopt;
}

Element Builder::element(const Token& array, Value subscript, std::size_t at) {
  const unsigned slot = slot_of(array, Use::array);
  const auto form = linear_form(subscript.node, 0);
  if (form && form->is_constant())
    throw Mistake{at, "this is the same element in every iteration; use a scalar for it"};
  const bool is_known =
      form && std::trunc(form->stride) == form->stride &&
      std::trunc(form->offset) == form->offset &&
      (form->index ? form->stride == 0 && *form->index == Element{form->index->array}
                   : form->stride > 0);
  if (!is_known) {
    throw Mistake{
        at, "a subscript must be i, i+K, i-K, K*i, K*i+J or NAME[i], with numbers for K and J"};
  }
  if (form->stride > max_stride || std::abs(form->offset) > max_offset)
    throw Mistake{at, "past the limits of 2^20 for a stride and 2^30 for an offset; choose less"};
  const auto offset = static_cast<std::int64_t>(form->offset);
  if (form->index) return {slot, 1, offset, form->index->array};
  return {slot, static_cast<std::int64_t>(form->stride), offset};
}

Value Builder::load(const Element& element, std::size_t at) {
  if (const auto written = std::ranges::find(tree_.writes, element, &Write::element);
      written != tree_.writes.end())
    return {written->node};
  const auto slot =
      static_cast<unsigned>(std::ranges::find(tree_.reads, element) - tree_.reads.begin());
  if (slot == max_reads)
    throw Mistake{at, fmt::format("past the limit of {} subscripts; split the loop", max_reads)};
  if (slot == tree_.reads.size()) {
    tree_.reads.push_back(element);
    loads_.push_back(add({.kind = Kind::load, .slot = slot, .at = at}));
  }
  return {loads_[slot]};
}

void Builder::store(const Element& element, Value value, std::size_t at) {
  const auto written = std::ranges::find(tree_.writes, element, &Write::element);
  if (written != tree_.writes.end()) {
    written->node = value.node;
    return;
  }
  tree_.writes.push_back({element, value.node});
  write_places_.push_back(at);
}

bool Builder::is_scalar(unsigned node, std::string_view name) const {
  return tree_.nodes[node].kind == Kind::scalar && tree_.scalars[tree_.nodes[node].slot] == name;
}

// What the node joins to the scalar of that name, as a + b in s + a + b.
std::optional<unsigned> Builder::term_of(unsigned position, std::string_view name, Kind joining) {
  const Node node = tree_.nodes[position];
  const auto [left, right, third] = node.operands;
  if (joining == Kind::add && node.kind == Kind::fma && is_scalar(third, name))
    return apply(Kind::multiply, {{left}, {right}}, node.at).node;
  const bool subtracts = joining == Kind::add && node.kind == Kind::subtract;
  if (node.kind != joining && !subtracts) return std::nullopt;
  if (is_scalar(left, name))
    return subtracts ? apply(Kind::negate, {{right}}, node.at).node : right;
  if (is_scalar(right, name) && !subtracts) return left;
  const auto rest = term_of(left, name, joining);
  return rest ? std::optional(apply(node.kind, {{*rest}, {right}}, node.at).node) : std::nullopt;
}

void Builder::assign(const Token& name, Value value) {
  if (name.text == "i") throw Mistake{name.at, "vbench counts i itself; leave this out"};
  if (contains(tree_.arrays, name.text)) slot_of(name, Use::scalar);
  for (const Kind joining : {Kind::add, Kind::max, Kind::min}) {
    const auto term =
        temporaries_.contains(name.text) ? std::nullopt : term_of(value.node, name.text, joining);
    if (!term) continue;
    const auto total = std::ranges::find(tree_.totals, name.text, &Total::name);
    if (total == tree_.totals.end()) {
      tree_.totals.push_back({std::string(name.text), combiner_of(joining), *term});
    } else if (total->combiner == combiner_of(joining)) {
      total->node = apply(joining, {{total->node}, {*term}}, name.at).node;
    } else {
      throw Mistake{
          name.at,
          fmt::format("'{}' is already another kind of reduction; rename this one", name.text)};
    }
    return;
  }
  if (std::ranges::find(tree_.totals, name.text, &Total::name) != tree_.totals.end())
    throw Mistake{name.at,
                  fmt::format("this would overwrite the reduction '{}'; rename it", name.text)};
  temporaries_.insert_or_assign(std::string(name.text), value);
}

void Builder::check_names(const std::vector<bool>& live) const {
  for (std::size_t position = 0; position < live.size(); ++position) {
    const Node& node = tree_.nodes[position];
    if (node.kind == Kind::scalar) {
      const std::string& name = tree_.scalars[node.slot];
      const bool is_total =
          std::ranges::find(tree_.totals, name, &Total::name) != tree_.totals.end();
      if (!temporaries_.contains(name) && !(is_total && live[position])) continue;
      throw Mistake{
          node.at,
          fmt::format("'{0}' has its value from the iteration before, {1}; set it first, or use "
                      "it only as a reduction: {0} += e, {0} = max({0}, e) or {0} = min({0}, e)",
                      name, independence)};
    }
    if (node.kind == Kind::load && live[position] &&
        tree_.holds_indices(tree_.reads[node.slot].array)) {
      throw Mistake{
          node.at,
          fmt::format("'{}' holds subscripts, so it cannot be a value too; use another array",
                      tree_.arrays[tree_.reads[node.slot].array])};
    }
  }
}

void Builder::check_independent(const std::vector<bool>& live) const {
  for (std::size_t write = 0; write < tree_.writes.size(); ++write) {
    const Element& written = tree_.writes[write].element;
    if (tree_.holds_indices(written.array)) {
      throw Mistake{
          write_places_[write],
          fmt::format("'{}' holds subscripts, which --pattern sets; write to another array",
                      tree_.arrays[written.array])};
    }
    const auto check = [&](const Element& other, std::size_t at) {
      if (!may_meet(written, other)) return;
      throw Mistake{
          at, fmt::format("{} is what another iteration writes as {}, {}; write to a second array",
                          tree_.text_of(other), tree_.text_of(written), independence)};
    };
    for (std::size_t read = 0; read < loads_.size(); ++read) {
      if (live[loads_[read]]) check(tree_.reads[read], tree_.nodes[loads_[read]].at);
    }
    for (std::size_t later = write; later < tree_.writes.size(); ++later)
      check(tree_.writes[later].element, write_places_[later]);
  }
}

Tree Builder::finish(std::size_t end) {
  const std::vector<bool> live = live_nodes(tree_);
  check_names(live);
  if (tree_.writes.empty() && tree_.totals.empty())
    throw Mistake{
        end, "the loop has no result; write an element, as in y[i] = t, or reduce, as in s += t"};
  check_independent(live);
  return pruned(tree_, live);
}

}  // namespace vbench::loop
