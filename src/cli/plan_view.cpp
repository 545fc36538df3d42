#include "cli/plan_view.hpp"

#include <fmt/format.h>

#include <set>

#include "base/json.hpp"
#include "cli/terminal.hpp"
#include "loop/work.hpp"
#include "report/codec.hpp"

namespace vbench {
namespace {

Json plan_entry(const CaseSpec& spec) {
  const Json fields = encode(unmeasured_result(spec));
  Json entry;
  for (const char* name : {"id", "backend", "op", "type", "n"}) entry[name] = fields[name];
  for (const Axis& axis : optional_axes()) entry[axis.field()] = fields[axis.field()];
  for (const char* name : {"set", "loop", "let"}) {
    if (fields.contains(name)) entry[name] = fields[name];
  }
  if (!spec.work.loop) return entry;
  const loop::Understanding seen = loop::understanding_of(*spec.work.loop, spec.type);
  entry["understood"] = {{"reads", seen.reads},
                         {"writes", seen.writes},
                         {"scalars", seen.scalars},
                         {"reductions", seen.reductions},
                         {"bytes_an_element", seen.bytes_an_element},
                         {"flops_an_element", seen.flops_an_element}};
  return entry;
}

void tell_understanding(const CaseSpec& spec) {
  const loop::Definition& definition = *spec.work.loop;
  tell(fmt::format("{} in {}: {}", definition.tree.name, info(spec.type).name,
                   definition.tree.body));
  if (const auto mistake = definition.unsuited_to(spec.type))
    return tell("  skipped: " + mistake->message);
  const loop::Understanding seen = loop::understanding_of(definition, spec.type);
  for (const auto& [title, names] : {std::pair{"reads", &seen.reads},
                                     {"writes", &seen.writes},
                                     {"reductions", &seen.reductions},
                                     {"scalars", &seen.scalars},
                                     {"values", &seen.ranges}}) {
    if (!names->empty()) tell(fmt::format("  {:<12}{}", title, join(*names)));
  }
  tell(fmt::format("  an element  {}, {}", plural(seen.bytes_an_element, "byte"),
                   plural(seen.flops_an_element, "flop")));
}

}  // namespace

void print_plan(const Plan& plan, bool as_json) {
  Strings lines;
  for (const CaseSpec& spec : plan) lines.push_back(as_json ? dump(plan_entry(spec)) : spec.id);
  if (as_json) return print("[\n" + join(lines, ",\n") + "\n]\n");
  print(join(lines, "\n") + '\n');
  std::set<std::pair<std::string, Type>> told;
  for (const CaseSpec& spec : plan) {
    if (spec.work.loop && told.emplace(spec.work.name(), spec.type).second)
      tell_understanding(spec);
  }
  tell(plural(plan.size(), "case"));
}

}  // namespace vbench
