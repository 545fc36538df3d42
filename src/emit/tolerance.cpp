#include "emit/tolerance.hpp"

#include "base/errors.hpp"
#include "loop/forecast.hpp"
#include "loop/undefined.hpp"

namespace vbench::emit {
namespace {

constexpr std::uint64_t any_seed = 1;

// The program and its reference may each be off, and the sample may miss the worst iteration.
template <class T>
std::optional<Tolerance> tolerance_after(const loop::Tree& tree, loop::Oracle<T> oracle,
                                         std::uint64_t n, std::uint64_t steps) {
  constexpr double margin = 8;
  constexpr std::uint64_t most_operations = 4'000'000;
  const std::uint64_t iterations = std::clamp<std::uint64_t>(
      most_operations / (steps * tree.nodes.size()), 1, std::min(n, loop::sampled_iterations));
  std::vector<typename loop::Oracle<T>::Value> values;
  for (std::uint64_t i = 0; i < iterations; ++i) {
    oracle.run(i, steps);
    if (oracle.fault()) return std::nullopt;
    for (const loop::Write& write : tree.writes) values.push_back(oracle.value_of(write.node));
    for (const loop::Total& total : tree.totals) values.push_back(oracle.value_of(total.node));
  }
  Tolerance tolerance;
  if constexpr (!std::is_integral_v<T>) {
    double typical = std::numeric_limits<T>::min();
    for (const auto& value : values) typical += value.size() / static_cast<double>(values.size());
    tolerance.relative = margin * std::numeric_limits<T>::epsilon();
    for (const auto& value : values)
      tolerance.relative =
          std::max(tolerance.relative, margin * value.error / (value.size() + typical));
    tolerance.absolute = tolerance.relative * typical;
  }
  return tolerance;
}

}  // namespace

Checks checks_of(const loop::Definition& definition, const Case& c, std::uint64_t steps) {
  return with_type(c.type, [&]<class T>() {
    const loop::Forecast forecast = loop::forecast<T>(definition, c, any_seed);
    if (forecast.undefined_at)
      throw UserError("{}",
                      loop::explain_undefined(definition, c, any_seed, *forecast.undefined_at));
    const loop::Oracle<T> oracle(definition, c, {definition, c, any_seed});
    Checks checks{tolerance_after(definition.tree, oracle, c.n, 1).value(),
                  oracle.is_in_place() && steps > 1, std::nullopt,
                  loop::doubt_about_steps(forecast.steady_steps, steps)};
    if (checks.builds_on_itself && !checks.doubt)
      checks.of_all_steps = tolerance_after(definition.tree, oracle, c.n, steps);
    return checks;
  });
}

}  // namespace vbench::emit
