// Weighs the rounds of one series of one case.
#pragma once

#include <cmath>

#include "report/model.hpp"
#include "stats/ratio.hpp"
#include "stats/trend.hpp"

namespace vbench {

struct Evidence {
  std::string series;
  std::vector<const Result*> base;  // one for each recording
  const Result* next;
  bool paired;
  bool same_hardware;
  std::size_t accepted = 0;  // the recording whose level counts, where they are a history
  bool uses_yardstick = true;
};

// The chance that any interval of a comparison misses, which is shared out over all of them.
inline constexpr double separate_alpha = 0.05;
inline constexpr double paired_alpha = 0.01;

struct Weighing {
  Verdict verdict = Verdict::inconclusive;
  Ratio ratio{};
  std::optional<double> yardstick_ratio;
  bool corrected = false;        // `ratio` is divided by the yardstick's
  bool doubted = false;          // the times alone decide it, but the yardstick changed with them
  bool by_best_samples = false;  // `ratio` is of each round's best sample, not its median
  std::size_t strays = 0;        // rounds that `ratio` leaves out
  bool too_few_rounds = false;
  std::optional<Shift> origin;  // of a slowdown, where that lies among the recordings
  bool lone = false;            // a side is a single sample, so the ends of `ratio` are NaN
  std::string unit;
  double base_value = 0;
  double new_value = 0;
  std::size_t base_rounds = 0;
  std::size_t new_rounds = 0;

  // The largest that the evidence allows.
  [[nodiscard]] double most_ratio() const { return lone ? INFINITY : ratio.high; }
};

// Its interval misses with probability `alpha`. Empty if a side has no round that took any time.
std::optional<Weighing> weigh(const Evidence& evidence, double threshold, double alpha);

}  // namespace vbench
