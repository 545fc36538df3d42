// The best GPU case against the best CPU case, along one swept quantity.
#pragma once

#include "analysis/questions.hpp"

namespace vbench {

// The best GPU and CPU results at one value of the swept quantity.
struct Matchup {
  std::uint64_t x;
  const Result* gpu;
  const Result* cpu;
  double saving;  // the CPU's time less the GPU's
  Estimate gain;  // the CPU's time over the GPU's
};

Results on_side(Results results, bool gpu);
// At each value that both sides have.
std::vector<Matchup> matchups_of(const std::map<std::uint64_t, Results>& by_x, Phase phase);

struct Crossing {
  std::string verdict;         // never, sometimes, always or crosses
  std::optional<Estimate> at;  // if it crosses

  [[nodiscard]] Cell cell() const { return at ? Cell(*at) : Cell(); }
};

// From where the GPU wins every later matchup.
Crossing crossing_among(const std::vector<Matchup>& matchups);

}  // namespace vbench
