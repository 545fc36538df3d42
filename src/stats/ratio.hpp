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

// Rounds of two separate recordings, at least one of which has several.
Ratio ratio_of_recordings(const Samples& base, const Samples& next, double alpha);
// `history` holds one value for each earlier recording.
Ratio ratio_to_history(const Samples& history, const Samples& next, double alpha);
// With hardly any repeats the noise between processes is unknown, so a wide margin stands in.
// `unsteadiness` is the log half-width of the two medians' own intervals.
Ratio ratio_of_few_rounds(const Samples& base, const Samples& next, double unsteadiness);
// Paired differences. The interval holds at every count at once, so it may be looked at after
// each new pair.
Ratio ratio_of_pairs(const Samples& differences, double alpha);

// `threshold` is a fraction: 0.05 for 5%.
Verdict judge(const Ratio& ratio, double threshold);

}  // namespace vbench
