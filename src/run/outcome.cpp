#include "run/outcome.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace vbench {
namespace {

using Failures = std::vector<const Result*>;

Failures unexpected_skips(const Report& report, const Plan& plan) {
  std::unordered_map<std::string_view, const Result*> skips;
  std::set<std::string_view> attempted;
  std::set<std::string_view> backends_that_ran;
  for (const Result& result : report.results) {
    if (result.status == Status::skipped) {
      skips[result.id] = &result;
    } else {
      attempted.insert(result.id);
      backends_that_ran.insert(result.backend);
    }
  }
  Failures unexpected;
  for (const CaseSpec& spec : plan) {
    const bool is_owed =
        !spec.may_skip || (spec.backend_named && !backends_that_ran.contains(spec.backend));
    if (is_owed && skips.contains(spec.id) && !attempted.contains(spec.id))
      unexpected.push_back(skips.at(spec.id));
  }
  return unexpected;
}

Exit exit_over(ExitCode code, const Failures& failures) {
  const Result& first = *failures.front();
  const std::string others =
      failures.size() > 1 ? fmt::format(" (and {})", plural(failures.size() - 1, "other case"))
                          : "";
  return {code, fmt::format("{}{}: {}", first.id, others, first.failure())};
}

}  // namespace

std::vector<std::uint64_t> rounds_lacking(const Plan& plan, const Report& report,
                                          bool with_retries) {
  struct State {
    std::uint64_t rounds = 0;
    bool is_settled = false;
    bool is_retried = false;
  };
  std::unordered_map<std::string_view, State> states;
  for (const Result& result : report.results) {
    State& state = states[result.id];
    if (const Result* measured = result.measurement()) state.rounds += measured->rounds();
    if (!result.ok())
      (with_retries && result.worth_retrying() ? state.is_retried : state.is_settled) = true;
  }
  std::vector<std::uint64_t> lacking;
  for (const CaseSpec& spec : plan) {
    const State& state = states[spec.id];
    const std::uint64_t left =
        state.is_settled ? 0 : spec.rounds - std::min(spec.rounds, state.rounds);
    lacking.push_back(std::max<std::uint64_t>(left, state.is_retried ? 1 : 0));
  }
  return lacking;
}

bool is_fulfilled(const Plan& plan, const Report& report) {
  return std::ranges::all_of(rounds_lacking(plan, report, false), std::logical_not{});
}

Exit exit_of(const Report& report, const Plan& plan, bool may_all_skip) {
  Failures failures;
  for (const Result& result : report.results) {
    if (result.status > Status::skipped) failures.push_back(&result);
  }
  const auto is_wrong = [](const Result* result) { return result->status == Status::wrong; };
  std::stable_partition(failures.begin(), failures.end(), is_wrong);
  std::ranges::copy(unexpected_skips(report, plan), std::back_inserter(failures));
  if (!failures.empty())
    return exit_over(is_wrong(failures.front()) ? exit_wrong : exit_not_measured, failures);
  if (!report.complete) {
    const auto lacking = rounds_lacking(plan, report, false);
    const auto first = std::ranges::find_if(lacking, std::identity{});
    return {exit_not_measured,
            first == lacking.end()
                ? "the report is incomplete, since part of its sweep has not run"
                : fmt::format("the report is incomplete: {} lacks {}",
                              plan[static_cast<std::size_t>(first - lacking.begin())].id,
                              plural(*first, "round"))};
  }
  if (may_all_skip || std::ranges::any_of(report.results, &Result::ok)) return {};
  return {exit_not_measured, report.results.empty()
                                 ? "nothing was measured"
                                 : fmt::format("nothing was measured; {}: {}", report.results[0].id,
                                               report.results[0].failure())};
}

}  // namespace vbench
