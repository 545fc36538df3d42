#include "loop/source.hpp"

#include <fmt/format.h>

#include <cmath>

namespace vbench::loop {
namespace {

struct Expression {
  std::string text;
  bool is_bool = false;
  unsigned depth = 0;

  [[nodiscard]] std::string value() const { return is_bool ? "T" + text : text; }
  [[nodiscard]] std::string truth() const { return is_bool ? text : "(" + text + " != T(0))"; }
};

std::string literal(double number) {
  const bool is_whole = std::trunc(number) == number && number <= 0x1p53;
  return is_whole ? fmt::format("T({:.0f})", number) : fmt::format("T({:.17e})", number);
}

Expression expression_of(const Node& node, const std::vector<Expression>& earlier,
                         std::string_view functions) {
  const auto operand = [&](unsigned i) -> const Expression& { return earlier[node.operands[i]]; };
  const std::string_view name = info(node.kind).name;
  switch (node.kind) {
    case Kind::number: return {literal(node.number)};
    case Kind::scalar: return {fmt::format("scalars[{}]", node.slot)};
    case Kind::load: return {fmt::format("in[{}]", node.slot)};
    case Kind::index: return {"T(i)"};
    case Kind::truncate: return operand(0);
    case Kind::negate: return {fmt::format("(-{})", operand(0).value())};
    case Kind::logical_not: return {fmt::format("(!{})", operand(0).truth()), true};
    case Kind::add:
    case Kind::subtract:
    case Kind::multiply:
      return {fmt::format("({} {} {})", operand(0).value(), name, operand(1).value())};
    case Kind::divide:
      return {fmt::format("{}divide({}, {})", functions, operand(0).value(), operand(1).value())};
    case Kind::less:
    case Kind::less_equal:
    case Kind::equal:
    case Kind::not_equal:
      return {
          fmt::format("(ordered({}) {} ordered({}))", operand(0).value(), name, operand(1).value()),
          true};
    case Kind::both:
    case Kind::either:
      return {fmt::format("({} {} {})", operand(0).truth(), name, operand(1).truth()), true};
    case Kind::choose:
      return {fmt::format("({} ? {} : {})", operand(0).truth(), operand(1).value(),
                          operand(2).value())};
    default: break;
  }
  Strings arguments;
  for (unsigned i = 0; i < info(node.kind).operands; ++i) arguments.push_back(operand(i).value());
  return {fmt::format("{}{}({})", functions, name, join(arguments))};
}

// What is used once stays in its place, so that a branch is computed only if it is taken.
std::string statements_of(const Tree& tree, std::string_view functions) {
  constexpr unsigned deepest = 32;
  const std::vector<unsigned> uses = tree.uses();
  std::string text;
  std::vector<Expression> expressions;
  for (const Node& node : tree.nodes) {
    Expression expression = expression_of(node, expressions, functions);
    for (unsigned i = 0; i < info(node.kind).operands; ++i)
      expression.depth = std::max(expression.depth, expressions[node.operands[i]].depth + 1);
    if (expression.depth > (uses[expressions.size()] > 1 ? 0 : deepest)) {
      text += fmt::format("    const T t{} = {};\n", expressions.size(), expression.value());
      expression = {fmt::format("t{}", expressions.size())};
    }
    expressions.push_back(std::move(expression));
  }
  for (std::size_t i = 0; i < tree.writes.size(); ++i)
    text += fmt::format("    made.out[{}] = {};\n", i, expressions[tree.writes[i].node].value());
  for (std::size_t i = 0; i < tree.totals.size(); ++i)
    text += fmt::format("    made.terms[{}] = {};\n", i, expressions[tree.totals[i].node].value());
  return text;
}

std::string access_of(const Tree& tree, const Element& element) {
  if (element.index_array)
    return fmt::format("Via<{}, {}, {}>", element.array, *element.index_array,
                       tree.position_of(element));
  return fmt::format("At<{}, {}, {}>", element.array, element.stride, tree.position_of(element));
}

std::string stem_of(const Definition& definition) {
  return definition.is_shipped ? definition.tree.name : "users";
}

std::string struct_of(const Definition& definition) {
  const Tree& tree = definition.tree;
  Strings reads;
  Strings writes;
  Strings totals;
  std::string clauses;
  for (const Element& read : tree.reads) reads.push_back(access_of(tree, read));
  for (const Write& write : tree.writes) writes.push_back(access_of(tree, write.element));
  for (const Total& total : tree.totals) {
    const bool adds = total.combiner == Combiner::sum;
    const bool is_max = total.combiner == Combiner::maximum;
    clauses += fmt::format(" each({}, {})", totals.size(), adds ? "+" : is_max ? "max" : "min");
    totals.push_back(adds ? "Sum<T>" : is_max ? "Maximum<T>" : "Minimum<T>");
  }
  return fmt::format(R"(
template <class T>
struct {0}_loop {{
  using Value = T;
  using Reads = List<{1}>;
  using Writes = List<{2}>;
  using Totals = List<{3}>;
  static constexpr int scalar_count = {4};

  static VBENCH_INLINE void compute([[maybe_unused]] const T* in, [[maybe_unused]] const T* scalars,
                                    [[maybe_unused]] Count i, Made<T, Writes, Totals>& made) {{
{5}  }}
}};
#define VBENCH_TOTALS_OF_{0}(each){6}
)",
                     stem_of(definition), join(reads), join(writes), join(totals),
                     tree.scalars.size(), statements_of(tree, "math::"), clauses);
}

std::string export_of(const Definition& definition, Type type) {
  return fmt::format("VBENCH_EXPORT_LOOP({0}, {1}_loop<{2}>, VBENCH_TOTALS_OF_{1})\n",
                     symbol_of(definition, type), stem_of(definition), vbench::info(type).name);
}

std::string in_namespace(const std::string& text) {
  return fmt::format("namespace vbench::element {{\n{}\n}}  // namespace vbench::element\n", text);
}

}  // namespace

std::string symbol_of(const Definition& definition, Type type) {
  return fmt::format("vbench_{}_{}", stem_of(definition), vbench::info(type).name);
}

std::string source_of(const Definition& definition, Type type) {
  return in_namespace(struct_of(definition) + export_of(definition, type));
}

std::string statements_in_c(const Tree& tree) { return statements_of(tree, "math_"); }

std::string shipped_source() {
  std::string text;
  for (const ShippedLoop& each : shipped_loops) {
    const Definition definition = *Definition::shipped(each.name);
    text += fmt::format("\n// {}{}", each.body, struct_of(definition));
    for (const TypeInfo& type : known_types) text += export_of(definition, type.type);
  }
  return "// Written by `vbench manual --format loops`; do not edit.\n// clang-format off\n" +
         in_namespace(text);
}

}  // namespace vbench::loop
