#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

#include "analysis/evidence.hpp"

namespace vbench {
namespace {

constexpr double threshold = 0.05;
constexpr double cases = 3;
constexpr double yardstick_noise = 0.01;  // its own, between rounds

// Standard deviations of the logarithm of a round's time.
struct Noise {
  double drift;  // of the machine, between recordings
  double swing;  // of the machine, between rounds
  double own;    // between processes, which no yardstick follows
  std::string_view yardstick;
  double yardstick_gain = 1;
};

// A shared machine whose recordings have no yardstick.
constexpr Noise plain_memory{0.018, 0, 0.036, ""};
constexpr Noise plain_cache{0.075, 0, 0.15, ""};
// One whose neighbours stay for longer than a recording.
constexpr Noise drifting_memory{0.065, 0.05, 0.025, memory_yardstick};
constexpr Noise drifting_cache{0.1, 0.05, 0.02, core_yardstick, 2};

// GB/s of triad in memory on 16 shared Xeon cores, a process each.
constexpr std::array team_rates{115, 110, 105, 135, 112, 115, 109, 114, 104, 111, 112, 106,
                                114, 112, 115, 108, 114, 112, 114, 112, 142, 107, 111, 111,
                                110, 106, 112, 145, 105, 110, 114, 114, 112, 112, 114, 112,
                                111, 111, 116, 107, 115, 107, 114, 154, 111, 110, 112, 113,
                                114, 115, 118, 102, 111, 114, 114, 113, 141, 112, 110, 95};

class Machine {
 public:
  // Rounds drawn from `team_rates`. Its yardstick follows the drift, and swings far wider.
  Verdict compare_team(int threads, std::size_t rounds, double slowdown = 1) {
    const Result base = team_recording(threads, rounds, 1);
    const Result next = team_recording(threads, rounds, slowdown);
    return weigh({"compute", {&base}, &next, false, true}, threshold, separate_alpha)
        .value_or(Weighing{})
        .verdict;
  }

  Verdict compare(const Noise& noise, std::size_t rounds, double slowdown = 1) {
    const Result base = recording(noise, rounds, 1);
    const Result next = recording(noise, rounds, slowdown);
    return verdict({"compute", {&base}, &next, false, true}, separate_alpha);
  }

  // Looks again and again, as `ab` does.
  Verdict duel(const Noise& noise, std::size_t most_pairs, double slowdown = 1) {
    Result base;
    Result next;
    Verdict found = Verdict::inconclusive;
    while (base.rounds() < most_pairs && found == Verdict::inconclusive) {
      const double drift = noise.drift * normal_(random_);
      add_round(base, noise, drift, 1);
      add_round(next, noise, drift, slowdown);
      found = verdict({"compute", {&base}, &next, true, true}, paired_alpha);
    }
    return found;
  }

  // The paired rule alone, which is cheap enough for far more looks.
  Verdict long_duel(const Noise& noise, std::size_t most_pairs) {
    Samples differences;
    Verdict found = Verdict::inconclusive;
    while (differences.size() < most_pairs && found == Verdict::inconclusive) {
      const double base = own_noise(noise);
      differences.push_back(own_noise(noise) - base);
      found = judge(ratio_of_pairs(differences, paired_alpha / cases), threshold);
    }
    return found;
  }

 private:
  static Verdict verdict(const Evidence& evidence, double alpha) {
    return weigh(evidence, threshold, alpha / cases).value_or(Weighing{}).verdict;
  }

  // Now and then, a round is far slower.
  double own_noise(const Noise& noise) {
    const double stumble = random_() % 50 == 0 ? 3 : 0;
    return noise.own * (normal_(random_) + stumble);
  }

  void add_round(Result& result, const Noise& noise, double drift, double slowdown) {
    const double machine = drift + noise.swing * normal_(random_);
    const double own = own_noise(noise);
    if (result.series.empty()) result.series = {{"compute"}, {yardstick_series}};
    result.series[0].rounds.push_back({slowdown * std::exp(machine + own)});
    if (noise.yardstick.empty()) return;
    result.yardstick = noise.yardstick;
    result.series[1].rounds.push_back(
        {std::exp(noise.yardstick_gain * machine + yardstick_noise * normal_(random_))});
  }

  Result recording(const Noise& noise, std::size_t rounds, double slowdown) {
    const double drift = noise.drift * normal_(random_);
    Result result;
    while (result.rounds() < rounds) add_round(result, noise, drift, slowdown);
    return result;
  }

  Result team_recording(int threads, std::size_t rounds, double slowdown) {
    const double drift = 0.02 * normal_(random_);
    Result result;
    result.axes["threads"] = std::to_string(threads);
    result.fits_in = "memory";
    result.yardstick = core_yardstick;
    result.series = {{"compute"}, {yardstick_series}};
    while (result.rounds() < rounds) {
      const double rate = team_rates.at(random_() % team_rates.size());
      result.series[0].rounds.push_back({slowdown * std::exp(drift) / rate});
      result.series[1].rounds.push_back({std::exp(drift + 0.12 * normal_(random_))});
    }
    return result;
  }

  std::mt19937_64 random_{1};
  std::normal_distribution<double> normal_;
};

template <class Gate>
double percent_failed(int trials, const std::vector<Noise>& noises, Gate gate) {
  const auto fails = [&](const Noise& noise) { return gate(noise) == Verdict::slower; };
  int count = 0;
  for (int i = 0; i < trials; ++i) count += std::ranges::any_of(noises, fails) ? 1 : 0;
  return 100.0 * count / trials;
}

// A trial gates one case in memory and two in cache.
class GateSimulation : public testing::TestWithParam<std::pair<Noise, Noise>> {
 protected:
  Machine machine_;
  std::vector<Noise> in_memory_{GetParam().first};
  std::vector<Noise> all_{GetParam().first, GetParam().second, GetParam().second};
};

}  // namespace

TEST_P(GateSimulation, PairsOfIdenticalBuildsFailUnderOnceInAHundred) {
  EXPECT_LT(percent_failed(500, all_, [&](const Noise& noise) { return machine_.duel(noise, 60); }),
            1);
}

TEST_P(GateSimulation, PairsCatchTenPercent) {
  EXPECT_GE(percent_failed(1000, in_memory_,
                           [&](const Noise& noise) { return machine_.duel(noise, 60, 1.1); }),
            95);
}

TEST_P(GateSimulation, SeparateRecordingsRarelyFail) {
  for (const std::size_t rounds : {1U, 5U}) {
    EXPECT_LE(percent_failed(2000, all_,
                             [&](const Noise& noise) { return machine_.compare(noise, rounds); }),
              5);
  }
}

TEST_P(GateSimulation, FiveRoundsCatchAQuarter) {
  EXPECT_GE(percent_failed(2000, in_memory_,
                           [&](const Noise& noise) { return machine_.compare(noise, 5, 1.25); }),
            90);
}

INSTANTIATE_TEST_SUITE_P(Machines, GateSimulation,
                         testing::Values(std::pair(plain_memory, plain_cache),
                                         std::pair(drifting_memory, drifting_cache)),
                         [](const auto& each) { return each.index == 0 ? "Plain" : "Drifting"; });

TEST(PairedRule, IdenticalBuildsFailUnderOnceInAHundredHoweverLongTheyAreWatched) {
  Machine machine;
  EXPECT_LT(percent_failed(1000, {plain_memory, plain_cache, plain_cache},
                           [&](const Noise& noise) { return machine.long_duel(noise, 150); }),
            1);
}

TEST(Yardstick, ADriftingMachineMissesBothTargetsWithoutIt) {
  Machine machine;
  const auto five_rounds = [&](double slowdown) {
    return [&machine, slowdown](Noise noise) {
      noise.yardstick = "";
      return machine.compare(noise, 5, slowdown);
    };
  };
  EXPECT_GT(percent_failed(2000, {drifting_memory, drifting_cache, drifting_cache}, five_rounds(1)),
            5);
  EXPECT_LT(percent_failed(2000, {drifting_memory}, five_rounds(1.25)), 90);
}

TEST(Strays, HideAQuarterFromATeamUnlessTheyAreLeftOut) {
  Machine machine;
  const auto percent = [&](int threads, std::size_t rounds, double slowdown) {
    return percent_failed(2000, {Noise{}}, [&](const Noise&) {
      return machine.compare_team(threads, rounds, slowdown);
    });
  };
  EXPECT_LT(percent(1, 5, 1.25), 60);  // the same rounds, without the second look
  for (const std::size_t rounds : {5U, 10U}) {
    EXPECT_GE(percent(16, rounds, 1.25), 80);
    EXPECT_LE(percent(16, rounds, 1), 2);
  }
}

TEST(Judge, NeedsBothAnEffectAndCertainty) {
  EXPECT_EQ(judge({1.10, 1.06, 1.14}, threshold), Verdict::slower);
  EXPECT_EQ(judge({1.10, 1.01, 1.20}, threshold), Verdict::inconclusive);
  EXPECT_EQ(judge({1.04, 1.039, 1.041}, threshold), Verdict::same);
  EXPECT_EQ(judge({0.5, 0.4, 0.6}, threshold), Verdict::faster);
  EXPECT_EQ(judge(ratio_of_few_rounds({0}, {std::log(2)}, widest_drift, 0.02), threshold),
            Verdict::slower);
}

}  // namespace vbench
