#include "analysis/teams.hpp"

#include <limits>

#include "stats/strays.hpp"

namespace vbench {
namespace {

std::size_t fewest_samples(const Evidence& evidence) {
  std::vector<const Result*> results = evidence.base;
  results.push_back(evidence.next);
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  for (const Result* result : results) {
    for (const Samples& round : result->rounds_of(evidence.series)) {
      if (!round.empty()) fewest = std::min(fewest, round.size());
    }
  }
  return fewest;
}

// Of equally many in every round, since the best of more samples is better by luck alone.
RoundLogs logs_of_best_samples(const Evidence& evidence) {
  const std::size_t count = fewest_samples(evidence);
  return collect_logs(evidence, [&](const Result& result) {
    std::vector<Samples> rounds = result.rounds_of(evidence.series);
    for (Samples& round : rounds) round = thinned(round, count);
    return log_minima(rounds);
  });
}

}  // namespace

bool is_team_in_memory(const Result& result) {
  return !result.on_gpu() && result.fits_in == "memory" &&
         result.count("threads").value_or(1) * result.count("ranks").value_or(1) > 1;
}

void revise_by_best_samples(Weighing& weighing, const Evidence& evidence,
                            const std::optional<MachineChange>& machine, double threshold,
                            double alpha) {
  const RoundLogs best = logs_of_best_samples(evidence);
  // A sample that took no time has no logarithm.
  if (best.base.size() != weighing.base_rounds || best.next.size() != weighing.new_rounds) return;
  const Sides steady = without_strays({best.base, best.next});
  const std::size_t strays =
      best.base.size() + best.next.size() - steady.base.size() - steady.next.size();
  const Ratio ratio = ratio_of_recordings(steady.base, steady.next, drift_of_times, alpha);
  const double explained =
      machine ? machine->explained(weighing.yardstick_ratio.value_or(1), steady) : 1;
  const Verdict verdict =
      judge_best_samples(ratio, strays, weighing.ratio.value, explained, threshold);
  if (verdict == Verdict::inconclusive) return;
  weighing.verdict = verdict;
  weighing.ratio = ratio;
  weighing.by_best_samples = true;
  weighing.strays = strays;
  weighing.doubted = false;
}

}  // namespace vbench
