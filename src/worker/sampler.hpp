// The sampling loop for one prepared case.
#pragma once

#include "plan/settings.hpp"
#include "worker/verifier.hpp"
#include "worker/yardstick.hpp"

namespace vbench {

// Seconds of one sample; over several ranks, the slowest rank's.
struct Sample {
  double upload = 0;
  double compute = 0;
  double download = 0;
  double total = 0;
  double cost = 0;         // all that taking it took
  double own_compute = 0;  // this rank's
  double yardstick = 0;
};

struct Series {
  std::vector<Sample> samples;
  std::uint64_t batch = 1;
  bool settled = true;
  bool warmed_up = true;
  double tuning_seconds = 0;
};

// Throws WrongResult unless the output verified. `yardstick` may be null.
Series take_samples(Plugin& plugin, Team& team, Verifier& verifier, const Case& c,
                    const Sampling& sampling, Yardstick* yardstick);

}  // namespace vbench
