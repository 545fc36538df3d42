#include "analysis/matchups.hpp"

#include <cmath>

namespace vbench {
namespace {

// The first matchup from which the GPU wins every later one.
std::size_t first_lasting_win(const std::vector<Matchup>& matchups, double Estimate::*bound) {
  std::size_t first = matchups.size();
  while (first > 0 && matchups[first - 1].gain.*bound > 1) --first;
  return first;
}

// Interpolated, as times grow linearly. The interval spans the measured points between which the
// GPU goes from surely behind to surely ahead.
Estimate crossing_of(const std::vector<Matchup>& matchups, std::size_t first) {
  const Matchup& before = matchups[first - 1];
  const Matchup& after = matchups[first];
  const double share = before.saving / (before.saving - after.saving);
  const auto x = [&](std::size_t index) {
    return static_cast<double>(matchups[std::min(index, matchups.size() - 1)].x);
  };
  return {std::lerp(x(first - 1), x(first), share),
          x(std::max<std::size_t>(first_lasting_win(matchups, &Estimate::high), 1) - 1),
          x(first_lasting_win(matchups, &Estimate::low))};
}

}  // namespace

Results on_side(Results results, bool gpu) {
  std::erase_if(results, [&](const Result* result) { return result->on_gpu() != gpu; });
  return results;
}

std::vector<Matchup> matchups_of(const std::map<std::uint64_t, Results>& by_x, Phase phase) {
  std::vector<Matchup> matchups;
  for (const auto& [x, results] : by_x) {
    const Result* gpu = quickest_of(on_side(results, true), phase);
    const Result* cpu = quickest_of(on_side(results, false), phase);
    if (gpu != nullptr && cpu != nullptr)
      matchups.push_back({x, gpu, cpu, *cpu->time(phase) - *gpu->time(phase),
                          estimate_of(*cpu, phase) / estimate_of(*gpu, phase)});
  }
  return matchups;
}

Crossing crossing_among(const std::vector<Matchup>& matchups) {
  const std::size_t first = first_lasting_win(matchups, &Estimate::value);
  if (first == 0) return {"always", std::nullopt};
  if (first < matchups.size()) return {"crosses", crossing_of(matchups, first)};
  const bool wins_somewhere =
      std::ranges::any_of(matchups, [](const Matchup& matchup) { return matchup.gain.low > 1; });
  return {wins_somewhere ? "sometimes" : "never", std::nullopt};
}

}  // namespace vbench
