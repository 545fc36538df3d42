#include "stats/ratio.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "stats/trend.hpp"

namespace vbench {
namespace {

// The prior precision of the effect in standard deviations. Small values decide large effects
// early.
constexpr double prior_precision = 0.25;

Ratio around(double log_ratio, double log_margin) {
  return {std::exp(log_ratio), std::exp(log_ratio - log_margin), std::exp(log_ratio + log_margin)};
}

Verdict confirmed_by(double plain, Verdict verdict, double threshold) {
  const bool agrees = (verdict == Verdict::slower && plain > 1 + threshold) ||
                      (verdict == Verdict::faster && 1 / plain > 1 + threshold);
  return agrees ? verdict : Verdict::inconclusive;
}

double size_of(const Samples& values) { return static_cast<double>(values.size()); }

// The last value over the first level, where it ends a drift. A line through many values is surer
// than the last of them.
std::optional<Ratio> ratio_along_drift(const Samples& values, double alpha) {
  const Trend trend = fit_trend(values);
  const Segment& first = trend.segments.front();
  const Segment& last = trend.segments.back();
  if (last.slope == 0) return std::nullopt;
  const double end = size_of(values) - 1;
  const double total = &first == &last ? end * end * last.slope_variance()
                                       : first.variance_at(0) + last.variance_at(end);
  return around(last.at(end) - first.at(0),
                student_t(trend.freedom, alpha) * std::sqrt(total * trend.variance));
}

}  // namespace

Ratio ratio_of_recordings(const Samples& base, const Samples& next, double drift, double alpha) {
  // A side with one round is taken to be as noisy as the other.
  const double base_variance = variance(base.size() > 1 ? base : next);
  const double next_variance = variance(next.size() > 1 ? next : base);
  const double from_base = base_variance * (1 / size_of(base) + drift);
  const double from_next = next_variance * (1 / size_of(next) + drift);
  const double total = from_base + from_next;
  const double difference = mean(next) - mean(base);
  if (total == 0) return around(difference, 0);
  const double freedom = std::min(base.size(), next.size()) == 1
                             ? size_of(base) + size_of(next) - 2
                             : total * total /
                                   (from_base * from_base / (size_of(base) - 1) +
                                    from_next * from_next / (size_of(next) - 1));  // Welch
  return around(difference, student_t(freedom, alpha) * std::sqrt(total));
}

Ratio ratio_to_history(const Samples& history, std::size_t accepted, const Samples& next,
                       double alpha) {
  Samples since(history.begin() + static_cast<std::ptrdiff_t>(accepted), history.end());
  const Trend whole = fit_trend(history);
  const Segment level = (accepted == 0 ? whole : fit_trend(since)).segments.front();
  const double total = whole.variance * level.variance_at(0) +
                       std::max(whole.variance, variance(next) / size_of(next));
  const Ratio alone =
      around(mean(next) - level.at(0), student_t(whole.freedom, alpha) * std::sqrt(total));
  since.push_back(mean(next));
  const auto along = ratio_along_drift(since, alpha);
  return along && along->value > 1 && along->low > alone.low ? *along : alone;
}

Ratio ratio_of_few_rounds(const Samples& base, const Samples& next, double margin,
                          double unsteadiness) {
  return around(mean(next) - mean(base), std::hypot(std::log(margin), unsteadiness));
}

// Inverts the one-sample t statistic's Bayes factor under a normal prior on the effect. That factor
// is a martingale whatever the variance, so it ever reaches 1/alpha with probability at most alpha.
Ratio ratio_of_pairs(const Samples& differences, double alpha) {
  const double n = size_of(differences);
  const double level = std::pow(alpha * alpha * prior_precision / (n + prior_precision), 1 / n);
  const double share = (1 - level) * (n + prior_precision) / n;
  const double margin = share < 1
                            ? std::sqrt(variance(differences) * (n - 1) / n * share / (1 - share))
                            : std::numeric_limits<double>::infinity();
  return around(mean(differences), margin);
}

Verdict judge(const Ratio& ratio, double threshold) {
  const double limit = 1 + threshold;
  // Half the threshold must be certain, so that a real but small change does not fail on noise.
  const double certain = std::sqrt(limit);
  if (ratio.value > limit && ratio.low > certain) return Verdict::slower;
  if (ratio.value < 1 / limit && ratio.high < 1 / certain) return Verdict::faster;
  if (ratio.high <= limit && ratio.low >= 1 / limit) return Verdict::same;
  return Verdict::inconclusive;
}

Verdict judge_doubtfully(const Ratio& ratio, double machine, double threshold) {
  const Verdict verdict = judge(ratio, threshold);
  const bool shared = (verdict == Verdict::slower && machine > 1 && ratio.value < widest_drift) ||
                      (verdict == Verdict::faster && machine < 1 && 1 / ratio.value < widest_drift);
  const Ratio rest{ratio.value / machine, ratio.low / machine, ratio.high / machine};
  return shared && judge(rest, threshold) != verdict ? Verdict::inconclusive : verdict;
}

Verdict judge_corrected(const Ratio& corrected, double plain, double threshold) {
  return confirmed_by(plain, judge(corrected, threshold), threshold);
}

Verdict judge_best_samples(const Ratio& best, std::size_t strays, double plain, double machine,
                           double threshold) {
  const double twice = (1 + threshold) * (1 + threshold) - 1;
  const double needed = strays > 0 ? twice : threshold;
  return confirmed_by(plain, judge_doubtfully(best, machine, needed), threshold);
}

}  // namespace vbench
