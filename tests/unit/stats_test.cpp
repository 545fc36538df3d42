#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "stats/line_fit.hpp"
#include "stats/ratio.hpp"
#include "stats/stopping_rule.hpp"

namespace vbench {
namespace {

constexpr double threshold = 0.05;
// Between processes on a shared machine: in memory, and in cache.
constexpr double memory_noise = 0.036;
constexpr double cache_noise = 0.15;

class Machine {
 public:
  // Now and then, a neighbour makes a round far slower.
  double round(double noise) {
    return noise * normal_(random_) + (random_() % 50 == 0 ? 3 * noise : 0);
  }

  // Rounds that share a drift of their own.
  Samples recording(std::size_t rounds, double noise, double slowdown = 1) {
    const double drift = noise / 2 * normal_(random_);
    Samples logs(rounds);
    for (double& log : logs) log = std::log(slowdown) + drift + round(noise);
    return logs;
  }

  // Looks after every pair, as `ab` does, with three cases sharing the error rate.
  Verdict duel(double noise, double slowdown, std::size_t most_pairs) {
    Samples differences;
    Verdict verdict = Verdict::inconclusive;
    while (differences.size() < most_pairs && verdict == Verdict::inconclusive) {
      differences.push_back(std::log(slowdown) + round(noise) - round(noise));
      verdict = judge(ratio_of_pairs(differences, 0.01 / 3), threshold);
    }
    return verdict;
  }

 private:
  std::mt19937_64 random_{1};
  std::normal_distribution<double> normal_;
};

template <class Trial>
int times_in(int trials, Trial trial) {
  int count = 0;
  for (int i = 0; i < trials; ++i) count += trial() ? 1 : 0;
  return count;
}

template <class Judge>
bool any_of_three_slower(Judge verdict) {
  return verdict(memory_noise) == Verdict::slower || verdict(cache_noise) == Verdict::slower ||
         verdict(cache_noise) == Verdict::slower;
}

}  // namespace

TEST(Summary, MatchesTheTables) {
  EXPECT_EQ(median({3, 1, 2}), 2);
  EXPECT_EQ(median({4, 1, 2, 3}), 2.5);
  EXPECT_NEAR(student_t(4, 0.05), 2.776, 1e-3);
  Samples values(100);
  std::iota(values.begin(), values.end(), 1);
  EXPECT_EQ(median_interval(values).low, 40);
  EXPECT_EQ(median_interval(values).high, 61);
  values.resize(10);
  EXPECT_EQ(median_interval(values).low, 2);
  EXPECT_EQ(thinned(values, 5), (Samples{1, 3, 5, 7, 9}));
}

TEST(StoppingRule, TakesTenSamplesOfASteadyCase) {
  StoppingRule rule(1, 1, 0);
  EXPECT_EQ(times_in(9, [&] { return rule.add(1, 0); }), 0);
  EXPECT_TRUE(rule.add(1, 0));
  EXPECT_TRUE(rule.settled());
}

TEST(StoppingRule, GivesUpUnsettledWhenTimeEnds) {
  StoppingRule rule(1, 1, 0);
  int count = 0;
  EXPECT_EQ(times_in(500, [&] { return rule.add(1 + ++count % 2, 0.5); }), 0);
  EXPECT_TRUE(rule.add(1, 1));
  EXPECT_FALSE(rule.settled());
}

TEST(StoppingRule, AnExactCountIgnoresTheRest) {
  StoppingRule rule(1, 1, 20);
  EXPECT_EQ(times_in(19, [&] { return rule.add(1, 99); }), 0);
  EXPECT_TRUE(rule.add(1, 99));
}

TEST(LineFit, SharesOneInterceptBetweenSlopes) {
  const auto line = [](double slope, std::vector<Point> points) {
    for (Point& point : points) point.y = 5e-6 + slope * point.x;
    return points;
  };
  const LineFit fit =
      fit_lines({line(1e-12, {{1e3, 0}, {1e5, 0}, {1e7, 0}}), line(1e-10, {{1e8, 0}, {1e9, 0}})})
          .value_or(LineFit{});
  EXPECT_NEAR(fit.intercept, 5e-6, 1e-12);
  EXPECT_NEAR(fit.slope, 1e-10, 1e-16);
  EXPECT_FALSE(fit_lines({line(1, {{1, 0}, {2, 0}})}));
}

TEST(GateSimulation, PairsOfIdenticalBuildsFailUnderOnceInAHundred) {
  Machine machine;
  EXPECT_LT(times_in(1000,
                     [&] {
                       return any_of_three_slower(
                           [&](double noise) { return machine.duel(noise, 1, 150); });
                     }),
            10);
}

TEST(GateSimulation, PairsCatchTenPercent) {
  Machine machine;
  EXPECT_GE(times_in(1000, [&] { return machine.duel(memory_noise, 1.1, 60) == Verdict::slower; }),
            950);
}

TEST(GateSimulation, SeparateRecordingsRarelyFail) {
  Machine machine;
  const auto five = [&](double noise) {
    return judge(ratio_of_recordings(machine.recording(5, noise), machine.recording(5, noise),
                                     drift_of_times, 0.05 / 3),
                 threshold);
  };
  const auto one = [&](double noise) {
    return judge(
        ratio_of_few_rounds(machine.recording(1, noise), machine.recording(1, noise), 0.01),
        threshold);
  };
  EXPECT_LE(times_in(2000, [&] { return any_of_three_slower(five); }), 100);
  EXPECT_LE(times_in(2000, [&] { return any_of_three_slower(one); }), 100);
}

TEST(GateSimulation, FiveRoundsCatchAQuarter) {
  Machine machine;
  const auto caught = [&] {
    return judge(ratio_of_recordings(machine.recording(5, memory_noise),
                                     machine.recording(5, memory_noise, 1.25), drift_of_times,
                                     0.05 / 3),
                 threshold) == Verdict::slower;
  };
  EXPECT_GE(times_in(2000, caught), 1800);
}

TEST(Judge, NeedsBothAnEffectAndCertainty) {
  EXPECT_EQ(judge({1.10, 1.06, 1.14}, threshold), Verdict::slower);
  EXPECT_EQ(judge({1.10, 1.01, 1.20}, threshold), Verdict::inconclusive);
  EXPECT_EQ(judge({1.04, 1.039, 1.041}, threshold), Verdict::same);
  EXPECT_EQ(judge({0.5, 0.4, 0.6}, threshold), Verdict::faster);
  EXPECT_EQ(judge(ratio_of_few_rounds({0}, {std::log(2)}, 0.02), threshold), Verdict::slower);
}

}  // namespace vbench
