#include "render/exports.hpp"

#include <fmt/format.h>

#include "base/json.hpp"
#include "report/twins.hpp"

namespace vbench {
namespace {

// Calls visit(name, result, phase) for each time that other tools should track. They know no
// failures, so failed cases are left out.
template <class Visit>
void for_each_series(const Report& report, Visit&& visit) {
  std::map<std::string, std::string> systems;
  const auto results = report.current_results();
  const bool repeated = std::ranges::any_of(results, [&](const Result* result) {
    return systems.try_emplace(result->id, result->system).first->second != result->system;
  });
  std::map<std::string, std::size_t> counts;
  for (const Result* result : results) counts[result->system + result->id] += result->ok() ? 1 : 0;
  const Twins twins(report);
  for (const Result* each : results) {
    const Result& result = *each;
    const bool has_twin = counts.at(result.system + result.id) > 1;
    const std::string name = fmt::format("{}{}{}", repeated ? result.system + "/" : "", result.id,
                                         has_twin ? "/" + twins.label_of(result) : "");
    for (const Phase phase : {Phase::compute, Phase::transfer, Phase::total}) {
      const bool adds_nothing =
          phase == Phase::total && result.time(Phase::compute) && !result.time(Phase::transfer);
      if (result.time(phase) && !adds_nothing) visit(name + "/" + name_of(phase), result, phase);
    }
  }
}

}  // namespace

std::string as_google_benchmark(const Report& report) {
  Json context{{"date", report.started.value_or("")}, {"executable", "vbench"}};
  if (!report.systems.empty())
    context.update({{"host_name", report.systems.begin()->second.node},
                    {"num_cpus", report.systems.begin()->second.cpus}});
  Strings entries;
  std::size_t family = 0;
  for_each_series(report, [&](const std::string& name, const Result& result, Phase phase) {
    Samples samples;
    for (const auto& round : result.timing(phase)->rounds)
      samples.insert(samples.end(), round.begin(), round.end());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      entries.push_back(
          dump({{"name", name},
                {"run_name", name},
                {"run_type", "iteration"},
                {"family_index", family},
                {"per_family_instance_index", 0},
                {"repetitions", samples.size()},
                {"repetition_index", i},
                {"threads", 1},
                {"iterations", phase == Phase::compute ? result.batch.value_or(1) : 1},
                {"real_time", samples[i] * 1e9},
                {"cpu_time", samples[i] * 1e9},
                {"time_unit", "ns"},
                {"bytes_per_second", static_cast<double>(result.bytes_of(phase)) / samples[i]}}));
    }
    ++family;
  });
  return fmt::format("{{\n\"context\": {},\n\"benchmarks\": [\n{}\n]\n}}\n", dump(context),
                     join(entries, ",\n"));
}

std::string as_github_benchmark(const Report& report) {
  Json entries = Json::array();
  for_each_series(report, [&](const std::string& name, const Result& result, Phase phase) {
    const Series& timing = *result.timing(phase);
    entries.push_back({{"name", name},
                       {"unit", "us"},
                       {"value", timing.median * 1e6},
                       {"extra", report.hardware_of(result)}});
    if (!result.is_lone())
      entries.back()["range"] = "± " + format_number((timing.ci_high - timing.ci_low) / 2 * 1e6);
  });
  return dump(entries, 2) + '\n';
}

}  // namespace vbench
