#include "analysis/evidence.hpp"

#include <cmath>
#include <limits>

#include "analysis/machine_change.hpp"
#include "analysis/teams.hpp"

namespace vbench {
namespace {

// Pairs and a history show their own noise, and an imported time is the best of many.
bool rests_on_one_sample(const Evidence& evidence, const RoundLogs& logs) {
  const auto is_lone = [](const Result* result) {
    return result->is_lone() && !result->imported_from;
  };
  return !evidence.paired && !logs.is_history() &&
         (is_lone(evidence.next) || (evidence.base.size() == 1 && is_lone(evidence.base.front())));
}

bool has_only_best_times(const Evidence& evidence) {
  const auto is_imported = [](const Result* result) { return result->imported_from.has_value(); };
  return is_imported(evidence.next) || std::ranges::any_of(evidence.base, is_imported);
}

Weighing weigh_plainly(const Evidence& evidence, const RoundLogs& logs, double threshold,
                       double alpha) {
  Weighing weighing;
  weighing.ratio = ratio_of(evidence, logs, drift_of_times, alpha);
  weighing.verdict = judge(weighing.ratio, threshold);
  weighing.too_few_rounds = !evidence.paired && logs.too_few();
  weighing.unit = evidence.next->find(evidence.series)->unit;
  weighing.new_value = std::exp(mean(logs.next));
  weighing.base_value = weighing.new_value / weighing.ratio.value;
  weighing.base_rounds = logs.base.size();
  weighing.new_rounds = logs.next.size();
  return weighing;
}

std::optional<Shift> origin_of(const Evidence& evidence, const RoundLogs& logs, double threshold) {
  Samples since(logs.recordings.begin() + static_cast<std::ptrdiff_t>(evidence.accepted),
                logs.recordings.end());
  since.push_back(mean(logs.next));
  for (Shift shift : shifts_in(fit_trend(since), std::log1p(threshold) / 2)) {
    shift.at += evidence.accepted;
    if (shift.size > 0 && shift.at < logs.recordings.size()) return shift;
  }
  return std::nullopt;
}

Weighing without_interval(Weighing weighing) {
  constexpr double beyond_any_noise = 10;
  weighing.lone = true;
  weighing.ratio.low = weighing.ratio.high = std::numeric_limits<double>::quiet_NaN();
  weighing.verdict =
      weighing.ratio.value >= beyond_any_noise ? Verdict::slower : Verdict::inconclusive;
  return weighing;
}

}  // namespace

std::optional<Weighing> weigh(const Evidence& evidence, double threshold, double alpha) {
  const auto logs_of = has_only_best_times(evidence) ? log_minima : log_medians;
  const RoundLogs logs = collect_logs(
      evidence, [&](const Result& result) { return logs_of(result.rounds_of(evidence.series)); });
  if (logs.base.empty() || logs.next.empty()) return std::nullopt;
  const auto machine = MachineChange::of(evidence, logs);
  if (machine && machine->can_correct())
    alpha /= 2;  // a second look is a second chance to be wrong
  Weighing weighing = weigh_plainly(evidence, logs, threshold, alpha);
  if (rests_on_one_sample(evidence, logs)) return without_interval(weighing);
  if (machine) machine->revise(weighing, threshold, alpha);
  if (weighing.verdict == Verdict::inconclusive && is_team_in_memory(*evidence.next) &&
      !evidence.paired && !logs.is_history() && !logs.too_few())
    revise_by_best_samples(weighing, evidence, machine, threshold, alpha);
  if (weighing.verdict == Verdict::slower && logs.is_history())
    weighing.origin = origin_of(evidence, logs, threshold);
  return weighing;
}

}  // namespace vbench
