#include "emit/fields.hpp"

#include <fmt/format.h>

#include "emit/body.hpp"
#include "emit/tolerance.hpp"

namespace vbench::emit {
namespace {

std::string formula_text(const tree::Expression& formula, unsigned position,
                         const std::string& previous) {
  const tree::Node& node = formula.nodes.at(position);
  const auto side = [&](unsigned operand) {
    const std::string text = formula_text(formula, operand, previous);
    return formula.nodes.at(operand).kind == tree::Kind::add ? "(" + text + ")" : text;
  };
  switch (node.kind) {
    case tree::Kind::a: return "a[i]";
    case tree::Kind::b: return "b[i]";
    case tree::Kind::s: return "s";
    case tree::Kind::previous: return previous;
    case tree::Kind::add: return side(node.left) + " + " + side(node.right);
    case tree::Kind::multiply: return side(node.left) + " * " + side(node.right);
  }
  return {};
}

// Of a chain, only the first link.
loop::Definition as_loop(const OpInfo& op, Type type) {
  const std::string value = formula_text(op.expression, op.expression.root(), "a[i]");
  const double s =
      with_type(type, [&]<class T>() { return static_cast<double>(constant_of<T>(op.op)); });
  return loop::Definition::parse(op.reduces
                                     ? joining(op.combiner, "c", value)
                                     : fmt::format("{}[i] = {}", op.in_place() ? "b" : "c", value),
                                 {{"s", {s, s}}});
}

// Four links a turn, as in the `simd` variant. Compilers would unroll single ones each in its own
// way, which can halve the time.
std::string chain_of(const OpInfo& op, unsigned links) {
  constexpr unsigned links_a_turn = 4;
  const std::string link =
      "chain = " + formula_text(op.expression, op.expression.root(), "chain") + ";";
  Strings lines{"T chain = a[i];"};
  lines.insert(lines.end(), links % links_a_turn, link);
  if (links >= links_a_turn) {
    lines.push_back(fmt::format("for (int turn = 0; turn < {}; ++turn) {{", links / links_a_turn));
    lines.insert(lines.end(), links_a_turn, "  " + link);
    lines.emplace_back("}");
  }
  lines.emplace_back("c[i] = chain;");
  return join(lines, "\n");
}

// In terms of n, so that the user can change that.
std::string length_of(const Case& c, unsigned array) {
  Access longest{};
  for (const Access& access : c.loop->accesses) {
    if (access.array == array &&
        (longest.stride == 0 || end_of(access, c.n) > end_of(longest, c.n)))
      longest = access;
  }
  const auto beyond = static_cast<std::int64_t>(longest.offset + 1 - longest.stride);
  return (longest.stride == 1 ? "n" : fmt::format("{} * n", longest.stride)) +
         (beyond == 0 ? "" : fmt::format(" {} {}", beyond > 0 ? '+' : '-', std::abs(beyond)));
}

class FieldMaker {
 public:
  FieldMaker(const JobSpec& job, const std::set<std::string>& taken)
      : definition_(*job.work.loop),
        case_(job.as_case()),
        tree_(with_free_names(definition_.tree, taken)) {}

  Fields make() {
    for (const char* list :
         {"inputs", "outputs", "value_inputs", "index_inputs", "scalars", "writes", "totals",
          "exact_totals", "inexact_totals", "vector_functions"})
      fields_.lists[list];
    for (const ArrayShape& shape : case_.arrays()) add_array(shape);
    for (std::size_t slot = 0; slot < tree_.scalars.size(); ++slot) add_scalar(slot);
    for (const loop::Total& total : tree_.totals) add_total(total);
    for (const loop::Write& write : tree_.writes) {
      fields_.lists["writes"].push_back(
          {{"name", tree_.arrays[write.element.array]},
           {"subscript", subscript_of(tree_, write.element, "data.")}});
    }
    add_operations();
    add_phrases();
    return fields_;
  }

 private:
  [[nodiscard]] bool has_integers() const { return loop::is_integer(case_.type); }

  // One of the items' values, each between `before` and `after`.
  [[nodiscard]] Strings each(const std::string& list, const std::string& key,
                             const std::string& before = "", const std::string& after = "") const {
    Strings texts;
    for (const Values& item : fields_.lists.at(list))
      texts.push_back(fmt::format("{}{}{}", before, item.at(key), after));
    return texts;
  }

  void add_array(const ArrayShape& shape) {
    const auto array = static_cast<unsigned>(shape.array);
    const bool holds_indices = tree_.holds_indices(array);
    const std::string element = holds_indices ? "std::uint32_t" : "T";
    const std::string access = shape.is_written() ? element : "const " + element;
    const std::string length = length_of(case_, array);
    const loop::Range range = definition_.range_of(definition_.tree.arrays[array], case_.type);
    const Values item{{"name", tree_.arrays[array]},
                      {"element", element},
                      {"access", access},
                      {"parameter", access + "* " + tree_.arrays[array]},
                      {"length", length},
                      {"bytes", fmt::format("{} * sizeof({})",
                                            length == "n" ? "n" : "(" + length + ")", element)},
                      {"section", fmt::format("{}[0:{}]", tree_.arrays[array], length)},
                      {"low", literal_of(range.low, Type::f64)},
                      {"high", literal_of(range.high, Type::f64)},
                      {"seed", std::to_string(array + 1)}};
    fields_.lists["arrays"].push_back(item);
    if (shape.is_written()) fields_.lists["outputs"].push_back(item);
    if (!shape.is_read()) return;
    fields_.lists["inputs"].push_back(item);
    fields_.lists[holds_indices ? "index_inputs" : "value_inputs"].push_back(item);
  }

  void add_scalar(std::size_t slot) {
    const double value = definition_.range_of(definition_.tree.scalars[slot], case_.type).low;
    fields_.lists["scalars"].push_back(
        {{"name", tree_.scalars[slot]}, {"value", literal_of(value, case_.type)}});
  }

  void add_total(const loop::Total& total) {
    const std::string& name = total.name;
    const bool adds = total.combiner == Combiner::sum;
    const bool is_max = total.combiner == Combiner::maximum;
    const std::string extreme = is_max ? "max" : "min";
    const bool widens = adds && case_.type == Type::f32;
    const Values item{
        {"name", name},
        {"identity",
         adds ? "0" : fmt::format("std::numeric_limits<T>::{}()", is_max ? "lowest" : "max")},
        {"clause", fmt::format(" reduction({} : {})", adds ? "+" : extreme, name)},
        {"wide", widens ? "double" : "T"},
        {"why_wide", widens ? "  // a long sum of floats would stop growing" : ""},
        {"narrowed", widens ? "T(" + name + ")" : name},
        {"upper_combiner", adds     ? "SUM"
                           : is_max ? "MAX"
                                    : "MIN"},
        {"atomic", adds ? "add" : extreme},
        {"left_with_right", adds ? "left + right" : "std::" + extreme + "(left, right)"},
        {"join_right", joining(total.combiner, "left." + name, "right." + name)},
        {"exact", adds && !has_integers() ? "long double" : "T"},
        {"join_expected", joining(total.combiner, "expected_" + name, "terms." + name)},
        {"grown_size", adds ? fmt::format("size_of_{0} + std::abs(terms.{0})", name)
                            : fmt::format("std::abs(expected_{})", name)},
        {"drift", !adds    ? "0"
                  : widens ? "1e-3"
                           : "1e-9"},
        {"count", adds ? "n" : "1"}};
    fields_.lists["totals"].push_back(item);
    fields_.lists[has_integers() ? "exact_totals" : "inexact_totals"].push_back(item);
  }

  void add_operations() {
    bool compares = false;
    for (const loop::Node& node : tree_.nodes) {
      compares |= node.kind >= loop::Kind::less && node.kind <= loop::Kind::choose;
      if (!info(node.kind).needs_fractions || node.kind == loop::Kind::sqrt) continue;
      append_new(
          fields_.lists["vector_functions"],
          {{"name", fmt::format("{}{}", info(node.kind).name, case_.type == Type::f32 ? "f" : "")},
           {"operands", info(node.kind).operands == 1 ? "T" : "T, T"}});
    }
    fields_.set_if("compares", compares && !has_integers());
    fields_.set_if("integers", has_integers());
    fields_.set_if("indirect", tree_.is_indirect());
    fields_.set_if("shifted", std::ranges::any_of(tree_.elements(), [&](const loop::Element& each) {
                     return static_cast<std::int64_t>(tree_.position_of(each)) != each.offset;
                   }));
  }

  void add_phrases() {
    const auto arrays_then_scalars = [](Strings arrays, const Strings& scalars) {
      arrays.insert(arrays.end(), scalars.begin(), scalars.end());
      return join(arrays);
    };
    fields_.values = {{"body", body_of(tree_, case_.type)},
                      {"parameters", arrays_then_scalars(each("arrays", "parameter"),
                                                         each("scalars", "name", "T "))},
                      {"arguments", arrays_then_scalars(each("arrays", "name", "data."),
                                                        each("scalars", "name", "data."))},
                      {"array_names", join(each("arrays", "name"))},
                      {"all_sections", join(each("arrays", "section"))},
                      {"total_names", join(each("totals", "name"))},
                      {"narrowed_totals", join(each("totals", "narrowed"))},
                      {"total_references", join(each("totals", "name", ", T& "), "")},
                      {"total_terms", join(each("totals", "name", ", terms."), "")},
                      {"reductions", join(each("totals", "clause"), "")},
                      {"unless_it_reduces", tree_.totals.empty() ? ", of which it has none" : ""}};
  }

  const loop::Definition& definition_;
  Case case_;
  loop::Tree tree_;
  Fields fields_;
};

// The original loop repeats all iterations where that takes seconds, or a total needs them.
Values check_of(const Tolerance& tolerance, double operations, bool needs_all) {
  constexpr double most_operations = 2e9;
  return {
      {"spacing", fmt::format("{:.0f}", needs_all ? 1 : std::ceil(operations / most_operations))},
      {"tolerance", fmt::format("{{{:.1e}, {:.1e}}}", tolerance.relative, tolerance.absolute)}};
}

void add_checks(const JobSpec& job, double links, Fields& fields, Strings& warnings) {
  const Case c = job.as_case();
  Checks checks = checks_of(*job.work.loop, c, job.steps);
  checks.of_one_step.relative *= links;
  const double operations =
      links * static_cast<double>(c.n) * static_cast<double>(job.work.loop->tree.nodes.size());
  fields.values.merge(check_of(checks.of_one_step, operations, c.reduces()));
  fields.set_if("builds_on_itself", checks.builds_on_itself);
  auto& follows_steps = fields.lists["follows_steps"];
  if (checks.of_all_steps) {
    follows_steps.push_back(
        check_of(*checks.of_all_steps, operations * static_cast<double>(job.steps), false));
  }
  if (checks.doubt) warnings.push_back(*checks.doubt);
}

void add_sizes_and_types(const JobSpec& job, Values& values) {
  constexpr std::array types{"double", "float", "std::int32_t", "std::int64_t"};
  constexpr std::array mpi_types{"MPI_DOUBLE", "MPI_FLOAT", "MPI_INT32_T", "MPI_INT64_T"};
  const Strings pattern = split(job.axis("pattern"), ':');
  values.insert(
      {{"type", types.at(static_cast<std::size_t>(job.type))},
       {"mpi_type", mpi_types.at(static_cast<std::size_t>(job.type))},
       {"n", std::to_string(job.n)},
       {"steps", std::to_string(job.steps)},
       {"sync_every", std::to_string(job.sync_every)},
       {"math", job.axis("math")},
       {"pattern", pattern.front()},
       {"pattern_count", pattern.size() > 1 ? "std::min<std::int64_t>(n, " + pattern[1] + ")"
                         : pattern.front() == "random" ? "n"
                                                       : "1"}});
}

}  // namespace

Fields fields_of(const JobSpec& job, const std::set<std::string>& taken, Strings& warnings) {
  const OpInfo& op = info(job.work.op);
  const bool is_chain = !job.work.loop && op.chained;
  JobSpec looped = job;
  if (!job.work.loop)
    looped.work.loop = std::make_shared<const loop::Definition>(as_loop(op, job.type));
  Fields fields = FieldMaker(looped, taken).make();
  const unsigned links = is_chain ? job.as_case().intensity : 1;
  if (is_chain) fields.values["body"] = chain_of(op, links);
  add_checks(looped, links, fields, warnings);
  add_sizes_and_types(job, fields.values);
  return fields;
}

}  // namespace vbench::emit
