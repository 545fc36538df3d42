#include <gmock/gmock.h>

#include "advice/sentences.hpp"

namespace vbench::advice {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Advising : public testing::Test {
 protected:
  Advising() { gpu_backend_.axes = {"device"}; }

  // Its samples differ by up to `noise`, as a share.
  Option option(const std::string& name, const Cost& cost, double noise = 0) {
    Option made{name, {}, name.starts_with("gpu") ? &gpu_backend_ : &cpu_backend_, made_++};
    made.device_bytes = 0;  // so that no other size is tried
    made.spec.axes["n"] = "1";
    for (const double factor : {1 - noise, 1.0, 1 + noise}) {
      made.costs.push_back(cost.scaled(factor, {}));
      made.costs.back().context *= factor;
    }
    return made;
  }

  static Advice advice_among(const Options& options, Schedule schedule) {
    const JobSpec job{{}, Type::f64, 1000, schedule.steps, schedule.sync_every, {}};
    Survey survey(job, {}, [](double, const std::string&) {});
    Advice advice{schedule, job.n, job.n, options, tied_for_first(options, schedule),
                  {},       {},    0,     {}};
    advice.what_ifs = what_ifs(job, options, advice.recommended(), survey);
    return advice;
  }

 private:
  BackendInfo cpu_backend_;
  BackendInfo gpu_backend_;
  std::size_t made_ = 0;
};

TEST(Cost, GivesBackTheColdTotalAndAddsWarmTrips) {
  Result sample;
  sample.axes["steps"] = "10";
  sample.setup_seconds = {{"context", 200}};
  for (const auto& [name, seconds] : Amounts<double>{{"total", 300},
                                                     {start_series, 240},
                                                     {warm_total_series, 52},
                                                     {warm_transfer_series, 30},
                                                     {warm_step_series, 2}})
    sample.series.push_back({.name = name, .rounds = {{seconds}}, .median = seconds});
  const Cost cost = Cost::of(sample);
  EXPECT_DOUBLE_EQ(cost.split_for({10, 10}).total(), 300);
  EXPECT_DOUBLE_EQ(cost.split_for({30, 10}).total(), 300 + 2 * 52);
  EXPECT_DOUBLE_EQ(cost.split_for({31, 10}).transfer, 4 * 30);
  EXPECT_DOUBLE_EQ(cost.scaled(3, {}).split_for({10, 10}).total(), 200 + 3 * 100);
  EXPECT_DOUBLE_EQ(cost.scaled(3, {.step = 0.5}).step, 0.5 + 3 * 1.5);
}

TEST_F(Advising, ATieGoesToTheSimplerOption) {
  const Option simple = option("simple", {.step = 1.05}, 0.04);
  const Option hard = option("hard", {.step = 1}, 0.04);
  const Advice advice = advice_among({&simple, &hard}, {1, 1});
  EXPECT_THAT(advice.tied, ElementsAre(&simple, &hard));
  EXPECT_EQ(reason_of(advice), "It ties with hard, and is simpler.");
}

TEST_F(Advising, NeitherAClearLeadNorAWideOneIsATie) {
  const Option steady = option("steady", {.step = 1.05});
  const Option noisy = option("noisy", {.step = 1.2}, 0.5);
  const Option hard = option("hard", {.step = 1});
  EXPECT_THAT(tied_for_first({&steady, &noisy, &hard}, {1, 1}), ElementsAre(&hard));
}

TEST_F(Advising, ManyStepsRepayTheGpuAndFewDoNot) {
  const Option cpu = option("threads", {.step = 0.011});
  const Option gpu = option("gpu", {.context = 0.3, .transfer = 0.2, .step = 0.001});
  const Advice many = advice_among({&cpu, &gpu}, {500, 500});
  EXPECT_EQ(headline_of(many), "Use gpu: 1.00 s, 5.50x as fast as the best CPU model, threads.");
  EXPECT_THAT(reason_of(many),
              HasSubstr("saves 5.00 s in all, for 300 ms more to start and 200 ms"));
  // They are level at 50 steps, or at 23 trips.
  EXPECT_NEAR(static_cast<double>(many.what_ifs.at(0).turning_point.value()), 48, 1);
  EXPECT_EQ(many.what_ifs.at(1).turning_point, 20U);

  const Advice few = advice_among({&cpu, &gpu}, {10, 10});
  EXPECT_THAT(headline_of(few), HasSubstr("A GPU does not pay: at best, with gpu, it takes 4.64x"));
  EXPECT_EQ(few.what_ifs.at(0).text, "Steps: with about 53 or more, gpu wins.");
}

TEST_F(Advising, AGpuThatOnlyTiesDoesNotPay) {
  const Option cpu = option("threads", {.step = 1.02});
  const Option gpu = option("gpu", {.step = 1});
  EXPECT_EQ(headline_of(advice_among({&cpu, &gpu}, {1, 1})),
            "Use threads: 1.02 s. A GPU does not pay: at best, it ties.");
}

TEST_F(Advising, NoNumberOfStepsRepaysATripForEach) {
  const Option cpu = option("threads", {.step = 0.011});
  const Option gpu = option("gpu", {.transfer = 0.2, .step = 0.001});
  const Advice advice = advice_among({&cpu, &gpu}, {500, 1});
  EXPECT_THAT(advice.what_ifs.at(0).text, HasSubstr("no number clearly changes it"));
  EXPECT_THAT(advice.what_ifs.at(1).text, HasSubstr("less often, gpu wins"));
}

TEST_F(Advising, NoiseInAStepPromisesNoTurn) {
  const Option threads = option("threads", {.step = 1.06}, 0.1);
  const Option ranks = option("ranks", {.context = 100, .step = 1}, 0.1);
  EXPECT_FALSE(advice_among({&threads, &ranks}, {10, 10}).what_ifs.at(0).turning_point);
}

}  // namespace
}  // namespace vbench::advice
