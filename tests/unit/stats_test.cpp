#include <gtest/gtest.h>

#include <numeric>

#include "stats/line_fit.hpp"
#include "stats/stopping_rule.hpp"

namespace vbench {
namespace {

template <class Trial>
int times_in(int trials, Trial trial) {
  int count = 0;
  for (int i = 0; i < trials; ++i) count += trial() ? 1 : 0;
  return count;
}

}  // namespace

TEST(Summary, MatchesTheTables) {
  EXPECT_EQ(median({3, 1, 2}), 2);
  EXPECT_EQ(median({4, 1, 2, 3}), 2.5);
  EXPECT_EQ(trimmed_mean({900, 1, 2, 6, -50}), 3);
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

}  // namespace vbench
