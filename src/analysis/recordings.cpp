#include "analysis/recordings.hpp"

#include "report/conditions.hpp"
#include "report/twins.hpp"

namespace vbench {

History counterparts(const History& history, const Result& result) {
  const auto merit = [&](const Measured& entry) {
    return std::tuple(entry.result->method_number() == result.method_number(),
                      likeness(*entry.result, result), entry.result->rounds());
  };
  History chosen;
  std::map<const System*, std::size_t> positions;
  for (const Measured& entry : history) {
    const auto [twin, is_first] =
        positions.try_emplace(&entry.report->system_of(*entry.result), chosen.size());
    if (is_first) {
      chosen.push_back(entry);
    } else if (merit(entry) >= merit(chosen[twin->second])) {
      chosen[twin->second] = entry;
    }
  }
  return chosen;
}

History with_one_technique(History history, const Result& result) {
  if (history.size() < 2) return history;
  const auto differs_from = [](const Result& model) {
    return [technique = technique_of(model)](const Measured& entry) {
      return technique_of(*entry.result) != technique;
    };
  };
  const bool none_matches = std::ranges::all_of(history, differs_from(result));
  std::erase_if(history, differs_from(none_matches ? *history.back().result : result));
  return history;
}

}  // namespace vbench
