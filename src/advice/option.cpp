#include "advice/option.hpp"

namespace vbench::advice {

// Samples taken in one minute agree more closely than a later run will.
Interval Option::interval(Schedule schedule) const {
  constexpr double least_doubt = 0.02;
  Samples totals;
  for (const Cost& each : costs) totals.push_back(each.split_for(schedule).total());
  const auto [low, high] = median_interval(totals);
  const double middle = seconds(schedule);
  return {std::min(low, middle * (1 - least_doubt)), std::max(high, middle * (1 + least_doubt))};
}

Options on_side(Options options, bool gpu) {
  std::erase_if(options, [&](const Option* option) { return option->on_gpu() != gpu; });
  return options;
}

const Option* quickest_of(const Options& options, Schedule schedule) {
  if (options.empty()) return nullptr;
  return std::ranges::min(options, {},
                          [&](const Option* option) { return option->seconds(schedule); });
}

// However wide the intervals of a few noisy samples are, they excuse only so much.
Options tied_for_first(Options options, Schedule schedule) {
  constexpr double widest_tie = 1.08;
  const Option& quickest = *quickest_of(options, schedule);
  std::erase_if(options, [&](const Option* option) {
    return option->interval(schedule).low > quickest.interval(schedule).high ||
           option->seconds(schedule) > widest_tie * quickest.seconds(schedule);
  });
  return options;
}

}  // namespace vbench::advice
