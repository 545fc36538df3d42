// What did tuning, pinning and overlap each buy?
#include <fmt/format.h>

#include "analysis/questions.hpp"
#include "report/case_id.hpp"

namespace vbench {
namespace {

struct Change {
  const char* name;
  const char* axis;
  Result::Text Result::*field;
  const char* from;
  const char* to;
  Phase phase;
  const char* flags;
};

constexpr std::array<Change, 3> changes{{
    {"tuning", "variant", &Result::variant, "naive", "tuned", Phase::compute,
     "--variant tuned,naive"},
    {"pinning", "transfer", &Result::transfer, "pageable", "pinned", Phase::total,
     "--transfer all"},
    {"overlap", "transfer", &Result::transfer, "pinned", "overlap", Phase::total, "--transfer all"},
}};

std::string describe(const std::string& backend, const Estimate& gain) {
  if (gain.low <= 1 && gain.high >= 1) return "no measurable change on " + backend;
  return fmt::format("{} on {}", format_factor(gain), backend);
}

}  // namespace

void find_gains(const Results& results, Analysis& analysis) {
  Sheet sheet{"gains",
              "What each choice bought",
              {{"change", "change"},
               {"metric", "for"},
               {"id", "case"},
               {"n", "n"},
               {"before_seconds", "before"},
               {"after_seconds", "after"},
               {"gain", "speed-up"}}};
  for (const Change& change : changes) {
    // For each problem and backend, the plainest case at the largest size.
    std::map<std::string, std::map<std::string, std::pair<const Result*, Estimate>>> told;
    for (const auto& [key, alike] : group_by(
             results, [&](const Result& result) { return id_without(result.id, {change.axis}); })) {
      const auto with = [&, &group = alike](const char* value) {
        return std::ranges::find_if(group, [&](const Result* result) {
          return result->*change.field == value && result->time(change.phase);
        });
      };
      const auto before = with(change.from);
      const auto after = with(change.to);
      if (before == alike.end() || after == alike.end()) continue;
      const Result& result = **after;
      const Estimate gain = estimate_of(**before, change.phase) / estimate_of(result, change.phase);
      sheet.rows.push_back({change.name, name_of(change.phase), result.id, result.n,
                            estimate_of(**before, change.phase), estimate_of(result, change.phase),
                            gain});
      auto& shown =
          told[problem_of(result)].try_emplace(result.backend, &result, gain).first->second;
      if (result.n > shown.first->n ||
          (result.n == shown.first->n && result.id.size() < shown.first->id.size()))
        shown = {&result, gain};
    }
    for (const auto& [problem, backends] : told) {
      std::map<std::uint64_t, Strings> by_size;
      for (const auto& [backend, shown] : backends)
        by_size[shown.first->n].push_back(describe(backend, shown.second));
      for (const auto& [n, parts] : by_size) {
        analysis.findings.push_back(
            {sheet.key,
             fmt::format("{} at n = {}, {}: {} ({} against {}) gives {}.", problem, format_count(n),
                         phrase_of(change.phase), change.name, change.to, change.from, join(parts)),
             60});
      }
    }
    if (told.empty())
      analysis.gaps.push_back({fmt::format("What does {} buy?", change.name),
                               fmt::format("vbench --backend all {}", change.flags)});
  }
  analysis.sheets.push_back(std::move(sheet));
}

}  // namespace vbench
