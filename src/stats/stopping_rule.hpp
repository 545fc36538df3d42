// Decides, one sample at a time, when a case has been measured enough.
#pragma once

#include <string_view>

#include "stats/summary.hpp"

namespace vbench {

inline constexpr std::string_view unsettled_warning =
    "the median never settled within --target-ci; raise --max-time, or use a quieter machine";

class StoppingRule {
 public:
  static constexpr std::size_t enough_samples = 5;  // for an interval of nearly 95%
  static constexpr std::size_t min_samples = 10;
  static constexpr std::size_t max_samples = 1'000'000;

  // A non-zero `exact_count` replaces the other two.
  StoppingRule(double target_percent, double max_seconds, std::size_t exact_count)
      : target_percent_(target_percent), max_seconds_(max_seconds), exact_count_(exact_count) {}

  // From now on, time does not run out before there are `enough_samples`.
  void insist_on_enough() { least_ = enough_samples; }
  // True once no more samples are needed. `elapsed` counts from the start of sampling.
  bool add(double sample, double elapsed);
  // False if time ran out before the interval was narrow enough.
  [[nodiscard]] bool settled() const { return settled_ || exact_count_ != 0; }

 private:
  double target_percent_;
  double max_seconds_;
  std::size_t exact_count_;
  std::size_t least_ = 1;
  Samples samples_;
  std::size_t next_look_ = min_samples;
  bool settled_ = false;
};

}  // namespace vbench
