// Picks the quickest of a few ways to run a kernel, outside the timed region.
#pragma once

#include <algorithm>
#include <vector>

namespace vbench {

struct Trial {
  int turns;       // each candidate is timed this often, interleaved with the others
  double margin;   // how much quicker than the first a rival must be, so that noise changes nothing
  double seconds;  // no new timing starts after this much
};

template <class Choice, class Timer>
Choice quickest(const std::vector<Choice>& candidates, const Trial& trial, Timer&& time) {
  std::vector<std::vector<double>> times(candidates.size());
  double spent = 0;
  for (int turn = 0; turn < trial.turns; ++turn) {
    for (std::size_t i = 0; i < candidates.size() && spent < trial.seconds; ++i) {
      times[i].push_back(time(candidates[i]));
      spent += times[i].back();
    }
  }
  std::size_t best = 0;
  double best_time = 0;
  for (std::size_t i = 0; i < candidates.size() && !times[i].empty(); ++i) {
    std::sort(times[i].begin(), times[i].end());
    const double typical = times[i][(times[i].size() - 1) / 2] / (i == 0 ? 1 + trial.margin : 1);
    if (i == 0 || typical < best_time) {
      best = i;
      best_time = typical;
    }
  }
  return candidates[best];
}

}  // namespace vbench
