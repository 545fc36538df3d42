#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <sstream>

#include "base/json.hpp"
#include "report/codec.hpp"
#include "report/merge.hpp"
#include "report/parsing.hpp"
#include "report/recorder.hpp"
#include "report/splitter.hpp"

namespace vbench {
namespace {

// A round's one sample is its number, which also says how it was measured.
Result round_numbered(int number) {
  Result result;
  result.n = 1 + number % 2;
  result.id = fmt::format("cpu/add/f64/n={}", result.n);
  result.system = "node";
  result.backend = "cpu";
  result.op = "add";
  result.type = "f64";
  result.verified = true;
  result.conditions = Interned(Labels{{"allowed_cpus", std::to_string(number % 3)}});
  result.tags = Interned(Labels{{"bios", std::to_string(number % 5)}});
  result.series = {{"compute", time_unit, {{static_cast<double>(number)}}}};
  result.summarize();
  return result;
}

Report any_report() {
  Merger merger(Report{});
  merger.add("node", decode_system({{"node", "node"}}));
  for (const int number : *rc::gen::container<std::vector<int>>(rc::gen::inRange(1, 40))) {
    Result result = round_numbered(number);
    if (*rc::gen::inRange(0, 8) == 0) {
      result.fail(*rc::gen::element(Status::skipped, Status::refused, Status::timeout,
                                    Status::crashed, Status::wrong),
                  "a test reason");
    }
    *rc::gen::arbitrary<bool>() ? merger.add(result) : merger.add_round(result);
  }
  return merger.report();
}

std::multiset<double> rounds_in(const Report& report) {
  std::multiset<double> numbers;
  for (const Result& result : report.results) {
    const Result* measured = result.measurement();
    if (measured == nullptr) continue;
    for (const Samples& round : measured->rounds_of("compute")) {
      const Result origin = round_numbered(static_cast<int>(round.front()));
      RC_ASSERT(origin.id == result.id && origin.conditions == measured->conditions);
      RC_ASSERT(std::ranges::includes(*origin.tags, *measured->tags));
      numbers.insert(round.front());
    }
  }
  return numbers;
}

std::string text_of(const Report& report) {
  std::ostringstream out;
  write_report(report, out);
  return out.str();
}

RC_GTEST_PROP(Merging, EachRoundStandsOnceAmongItsLike, ()) {
  Merger merger(Report{}, *rc::gen::element(Tagged::apart, Tagged::pooled));
  std::set<double> expected;
  for (int count = *rc::gen::inRange(1, 5); count > 0; --count) {
    const Report part = any_report();
    expected.merge(rounds_in(part));
    merger.add(part);
    merger.add(part);
    RC_ASSERT(!case_lost(part, merger.report()));
  }
  RC_ASSERT(std::ranges::equal(rounds_in(merger.report()), expected));
}

RC_GTEST_PROP(Merging, ALostRoundIsNoticed, ()) {
  const Report next = any_report();
  Merger old(next);
  old.add(round_numbered(*rc::gen::inRange(40, 50)));
  RC_ASSERT(case_lost(old.report(), next).has_value());
}

// Of a run whose rounds agree in every sample.
Report with_equal_rounds(int count) {
  Recorder recorder(Report{}, std::nullopt);
  recorder.add("node", decode_system({{"node", "node"}}));
  for (int round = 0; round < count; ++round) recorder.add(round_numbered(1));
  return recorder.finish(true);
}

std::size_t rounds_of_all(const std::vector<Report>& reports) {
  Merger merger(Report{});
  for (const Report& report : reports) {
    std::istringstream in(text_of(report));
    merger.add(parse_report(in));
  }
  return rounds_in(merger.report()).size();
}

TEST(EqualRounds, AllCountButEachOnlyOnce) {
  const Report three = with_equal_rounds(3);
  const Report two = with_equal_rounds(2);
  EXPECT_EQ(rounds_of_all({three}), 3);
  EXPECT_EQ(rounds_of_all({three, three}), 3);
  EXPECT_EQ(rounds_of_all({three, two, three, two}), 5);
  EXPECT_TRUE(case_lost(two, three));
}

TEST(EqualRounds, ThoseKnownUnderMoreTagsAreTakenOutWithTheirIds) {
  Report two = with_equal_rounds(2);
  const Report one = with_equal_rounds(1);
  Merger pooled(two);
  pooled.add(one);
  two.tags = {{"bios", "old"}};
  Merger merger(two);
  merger.add(pooled.report());
  ASSERT_EQ(merger.report().results.size(), 2);
  EXPECT_EQ(merger.report().results.back().round_ids, one.results.front().round_ids);
}

RC_GTEST_PROP(Saving, AReportReadsBackAsItWasWritten, ()) {
  const Report report = any_report();
  std::istringstream in(text_of(report));
  RC_ASSERT(rounds_in(parse_report(in)) == rounds_in(report));
}

RC_GTEST_PROP(Splitting, EntriesAreTheSameHoweverTheTextArrives, ()) {
  const auto awkward =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("{}[]\"\\,a")));
  const std::string key = *awkward;
  const Json system = {{*awkward, {*awkward}}};
  const Json result = {{"results", {{{*awkward, *awkward}}}}};
  const std::string text =
      Json{{"x" + *awkward, {result}}, {"systems", {{key, system}}}, {"results", {result, result}}}
          .dump(*rc::gen::inRange(-1, 3));
  Json found = Json::array();
  Splitter splitter([&](Section /*section*/, const std::string& name, std::string_view json) {
    found.push_back(Json::array({name, Json::parse(json)}));
  });
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view piece = rest.substr(0, *rc::gen::inRange<std::size_t>(1, 9));
    splitter.feed(piece);
    rest.remove_prefix(piece.size());
  }
  splitter.finish();
  const Json of_result = Json::array({"", result});
  RC_ASSERT(found.dump() == Json::array({of_result, of_result, Json::array({key, system})}).dump());
}

}  // namespace
}  // namespace vbench
