#include "analysis/machine_change.hpp"

#include <cmath>
#include <utility>

namespace vbench {
namespace {

// Empty unless every sample has a time and a yardstick. Sample by sample, since a neighbour comes
// and goes within a round.
Samples logs_over_yardstick(const Result& result, const std::string& series) {
  const auto& rounds = result.rounds_of(series);
  const auto& yardstick = result.rounds_of(yardstick_series);
  if (!std::ranges::equal(rounds, yardstick, {}, std::ranges::size, std::ranges::size)) return {};
  Samples logs;
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    Samples samples = rounds[round];
    for (std::size_t i = 0; i < samples.size(); ++i) {
      samples[i] = std::log(samples[i]) - std::log(yardstick[round][i]);
      if (!std::isfinite(samples[i])) return {};
    }
    logs.push_back(trimmed_mean(std::move(samples)));
  }
  return logs;
}

double yardstick_variance(Samples logs, const Samples& over_yardstick) {
  std::ranges::transform(logs, over_yardstick, logs.begin(), std::minus{});
  return variance(logs);
}

}  // namespace

std::optional<MachineChange> MachineChange::of(const Evidence& evidence, const RoundLogs& times) {
  if (!evidence.uses_yardstick || !evidence.same_hardware ||
      evidence.next->find(evidence.series)->unit != time_unit)
    return std::nullopt;
  RoundLogs relative = collect_logs(evidence, [&](const Result& result) {
    return result.yardstick == evidence.next->yardstick
               ? logs_over_yardstick(result, evidence.series)
               : Samples{};
  });
  if (relative.base.size() != times.base.size() || relative.next.size() != times.next.size())
    return std::nullopt;
  return MachineChange(evidence, times, std::move(relative));
}

double MachineChange::explained(double yardstick_ratio, const Sides& judged) const {
  constexpr double allowance = 2;  // a few rounds give only a rough spread
  const double own = allowance * std::sqrt(variance(judged.base) + variance(judged.next));
  const double swing = std::sqrt(yardstick_variance(times_.base, relative_.base) +
                                 yardstick_variance(times_.next, relative_.next));
  return std::pow(yardstick_ratio, own < swing ? own / swing : 1);
}

void MachineChange::revise(Weighing& weighing, double threshold, double alpha) const {
  const Ratio corrected = ratio_of(evidence_, relative_, drift_over_yardstick, alpha);
  weighing.yardstick_ratio = weighing.ratio.value / corrected.value;
  // Pairs cancel drift and a history measures it, so only two recordings are in doubt.
  if (!evidence_.paired && !times_.is_history()) {
    const double machine = explained(*weighing.yardstick_ratio, {times_.base, times_.next});
    const Verdict verdict = judge_doubtfully(weighing.ratio, machine, threshold);
    weighing.doubted = std::exchange(weighing.verdict, verdict) != verdict;
  }
  if (!can_correct() || weighing.verdict != Verdict::inconclusive) return;
  const Verdict verdict = judge_corrected(corrected, weighing.ratio.value, threshold);
  if (verdict == Verdict::inconclusive) return;
  weighing.verdict = verdict;
  weighing.ratio = corrected;
  weighing.corrected = true;
  weighing.doubted = false;
}

}  // namespace vbench
