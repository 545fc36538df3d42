#include "device/as_loop.hpp"

#include <vbench/layout.hpp>

namespace vbench {

static std::string formula_in_c(const tree::Expression& formula, unsigned position) {
  const tree::Node& node = formula.nodes.at(position);
  const auto joined_by = [&](const char* sign) {
    return "(" + formula_in_c(formula, node.left) + sign + formula_in_c(formula, node.right) + ")";
  };
  switch (node.kind) {
    case tree::Kind::a: return "in[0]";
    case tree::Kind::b: return "in[1]";
    case tree::Kind::s: return "scalars[0]";
    case tree::Kind::previous: return "chain";
    case tree::Kind::add: return joined_by(" + ");
    case tree::Kind::multiply: return joined_by(" * ");
  }
  return {};
}

static std::string statements_of(const OpInfo& op) {
  const std::string value = formula_in_c(op.expression, op.expression.root());
  const std::string result = op.reduces ? "made.terms[0] = " : "made.out[0] = ";
  if (!op.chained) return result + value + ";\n";
  return "T chain = in[0];\n#pragma unroll 16\n"
         "for (unsigned link = 0; link < (unsigned)scalars[1]; ++link) chain = " +
         value + ";\n" + result + "chain;\n";
}

Case as_loop(const Case& c) {
  if (c.loop) return c;
  const OpInfo& op = info(c.op);
  Loop loop{.symbol = "vbench_ops", .combiners = c.combiners(), .statements = statements_of(op)};
  for (const Array array : inputs_of(c.op))
    loop.accesses.push_back({static_cast<std::uint32_t>(array), 0, 0, 0, 1, 0});
  if (!op.reduces) loop.accesses.push_back({static_cast<std::uint32_t>(op.output), 1, 0, 0, 1, 0});
  with_type(c.type, [&]<class T>() {
    const std::array scalars{constant_of<T>(c.op), static_cast<T>(c.intensity)};
    loop.scalars.assign(reinterpret_cast<const char*>(scalars.data()), sizeof scalars);
  });
  Case looped = c;
  looped.loop = loop;
  return looped;
}

}  // namespace vbench
