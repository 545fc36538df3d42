#include "advice/cost.hpp"

namespace vbench::advice {

Cost Cost::of(const Result& sample) {
  const auto seconds = [&](std::string_view series) {
    return sample.median_of(series).value_or(0);
  };
  const auto steps = static_cast<double>(sample.steps());
  const double start =
      std::max(seconds("total") - seconds(warm_total_series), seconds(start_series));
  const double computing = seconds(warm_total_series) - seconds(warm_transfer_series);
  Cost cost;
  cost.context = std::min(start, amount_of(sample.setup_seconds, "context").value_or(0));
  cost.preparing = start - cost.context;
  cost.transfer = seconds(warm_transfer_series);
  // A long job takes the mean of its steps, stalls included.
  cost.step = mean(sample.rounds_of(warm_step_series).at(0));
  cost.first_step = std::max(0.0, computing - steps * cost.step);
  return cost;
}

Cost Cost::typical_of(const std::vector<Cost>& costs) {
  Cost typical;
  for (const auto part :
       {&Cost::context, &Cost::preparing, &Cost::transfer, &Cost::first_step, &Cost::step}) {
    Samples values;
    for (const Cost& cost : costs) values.push_back(cost.*part);
    typical.*part = median(values);
  }
  return typical;
}

Cost Cost::scaled(double factor, const Cost& fixed) const {
  Cost cost = *this;
  for (const auto part : {&Cost::preparing, &Cost::transfer, &Cost::first_step, &Cost::step})
    cost.*part += (factor - 1) * std::max(0.0, cost.*part - fixed.*part);
  return cost;
}

Split Cost::split_for(Schedule schedule) const {
  const auto trips = static_cast<double>(schedule.trips());
  return {context + preparing, trips * transfer,
          trips * first_step + static_cast<double>(schedule.steps) * step};
}

}  // namespace vbench::advice
