// How much slower one series of times is than another. All inputs are logarithms of times.
#pragma once

#include "stats/summary.hpp"

namespace vbench {

// New over base; `high` may be infinite.
struct Ratio {
  double value;
  double low;
  double high;
};

enum class Verdict { faster, same, slower, inconclusive };

// Rounds of one recording share its minute of the machine's life. This share of their variance is
// taken to be drift between recordings, which more rounds do not average away. With less, identical
// builds on a shared machine failed too often.
inline constexpr double drift_of_times = 0.35;
// The same for times over the yardstick's, which has taken most of the drift out.
inline constexpr double drift_over_yardstick = 0.1;

// The most that a host is taken to drift. A twofold slowdown must clear it.
inline constexpr double widest_drift = 1.7;

// Rounds of two separate recordings, at least one of which has several.
Ratio ratio_of_recordings(const Samples& base, const Samples& next, double drift, double alpha);
// `history` holds one value for each earlier recording, in order. The ratio is to the level at
// `accepted`, and the noise is what steps and drifts leave.
Ratio ratio_to_history(const Samples& history, std::size_t accepted, const Samples& next,
                       double alpha);
// With hardly any repeats the noise between processes is unknown, so the ratio `margin` stands in.
// `unsteadiness` is the log half-width of the two medians' own intervals.
Ratio ratio_of_few_rounds(const Samples& base, const Samples& next, double margin,
                          double unsteadiness);
// Paired differences. The interval holds at every count at once, so it may be looked at after
// each new pair.
Ratio ratio_of_pairs(const Samples& differences, double alpha);

// `threshold` is a fraction: 0.05 for 5%.
Verdict judge(const Ratio& ratio, double threshold);
// The machine's own change, `machine`, counts against a verdict and never for one. A change too
// large for drift stands anyway.
Verdict judge_doubtfully(const Ratio& ratio, double machine, double threshold);
// `corrected` has the machine's change taken out. It can only confirm a `plain` ratio that is past
// the threshold, so a time that did not rise never fails, and one that did is never called the
// same.
Verdict judge_corrected(const Ratio& corrected, double plain, double threshold);
// `best` is of each round's best sample. It too can only confirm `plain`, and is open to doubt.
// Without some `strays`, the spread flatters the machine, so the whole threshold must be certain.
Verdict judge_best_samples(const Ratio& best, std::size_t strays, double plain, double machine,
                           double threshold);

}  // namespace vbench
