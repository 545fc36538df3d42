#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "base/errors.hpp"
#include "loop/contents.hpp"
#include "loop/totals.hpp"
#include "loop/work.hpp"

namespace vbench::loop {
namespace {

RC_GTEST_PROP(Patterns, EachIsAPermutation, (std::uint64_t key)) {
  const auto n = *rc::gen::inRange<std::uint64_t>(1, 600);
  const std::string k = std::to_string(*rc::gen::inRange(1, 700));
  const Permutation indices(
      *rc::gen::element<std::string>("random", "sequential", "stride:" + k, "window:" + k), n, key);
  std::set<std::uint64_t> seen;
  for (std::uint64_t i = 0; i < n; ++i) seen.insert(indices[i]);
  RC_ASSERT(seen.size() == n && *seen.rbegin() == n - 1);
}

TEST(Patterns, EachHasItsOwnShape) {
  constexpr std::uint64_t n = 100'000;
  const auto mean_jump = [](const Permutation& indices) {
    double jumps = 0;
    for (std::uint64_t i = 1; i < n; ++i)
      jumps += std::abs(static_cast<double>(indices[i]) - static_cast<double>(indices[i - 1]));
    return jumps / (n - 1);
  };
  EXPECT_EQ(mean_jump({"sequential", n, 1}), 1);
  EXPECT_NEAR(mean_jump({"random", n, scramble(1)}), n / 3.0, n / 100.0);
  EXPECT_NEAR(mean_jump({"window:1000", n, scramble(1)}), 1000 / 3.0, 20);
  EXPECT_EQ(Permutation("stride:16", n, 1)[3], 48);
}

RC_GTEST_PROP(Bytes, EachElementThatIsNeededCountsOnce, ()) {
  const auto n = *rc::gen::inRange<std::int64_t>(1, 60);
  std::string body = "s += 0";
  std::set<std::int64_t> needed;
  for (int reads = *rc::gen::inRange(1, 5); reads > 0; --reads) {
    const int stride = *rc::gen::inRange(1, 6);
    const int offset = *rc::gen::inRange(-40, 40);
    body += fmt::format(" + x[{}*i{:+}]", stride, offset);
    for (std::int64_t i = 0; i < n; ++i) needed.insert(stride * i + offset);
  }
  const Loop loop = loop_of(Definition::parse(body), Type::f32, n);
  RC_ASSERT(loop.moved_bytes == 4 * needed.size());
  RC_ASSERT(static_cast<std::int64_t>(loop.shape_of(Array{0}, Type::f32, n).length) ==
            *needed.rbegin() - *needed.begin() + 1);
}

RC_GTEST_PROP(Dependence, NoLoopWhoseIterationsMeetIsTaken, ()) {
  const auto subscript = [] {
    return std::pair(*rc::gen::inRange(1, 5), *rc::gen::inRange(-6, 7));
  };
  const auto [written_stride, written_offset] = subscript();
  const auto [read_stride, read_offset] = subscript();
  bool meet = false;
  for (int i = 0; i < 40; ++i) {
    for (int j = 0; j < 40; ++j)
      meet |= i != j && written_stride * i + written_offset == read_stride * j + read_offset;
  }
  bool is_refused = false;
  try {
    Definition::parse(fmt::format("y[{}*i{:+}] = y[{}*i{:+}]", written_stride, written_offset,
                                  read_stride, read_offset));
  } catch (const UserError&) {
    is_refused = true;
  }
  RC_ASSERT(is_refused == meet);
}

TEST(Oracle, ABranchTooCloseToCallAdmitsEitherSideAndNoOther) {
  const Fractions<float> arithmetic(false);
  const auto chosen = [&](double distance) {
    return arithmetic.apply(Kind::choose,
                            arithmetic.apply(Kind::less, {1, 1e-7}, {1 + distance}, {}), {5}, {7});
  };
  EXPECT_TRUE(chosen(1e-8).admits(5) && chosen(1e-8).admits(7));
  EXPECT_FALSE(chosen(1e-8).admits(7.1F) || chosen(1e-6).admits(7));
}

TEST(Oracle, ALongSumThatStallsIsDoubtedButNotWrong) {
  ExpectedTotal<float> expected;
  expected.add(Combiner::sum, {1.3F, 0});
  for (int doubling = 0; doubling < 27; ++doubling)
    expected.join(Combiner::sum, ExpectedTotal(expected));
  EXPECT_EQ(expected.judge(Combiner::sum, 1.3F * 0x1p27F), Agreement::right);
  EXPECT_EQ(expected.judge(Combiner::sum, 0x1p25F), Agreement::drifted);
  EXPECT_EQ(expected.judge(Combiner::sum, -1e6F), Agreement::wrong);
}

}  // namespace
}  // namespace vbench::loop
