// After how many steps on resident data does a GPU win the whole job? Both sides ran each number.
#include <fmt/format.h>

#include <cmath>

#include "analysis/matchups.hpp"

namespace vbench {
namespace {

std::string job_of(const Result& result) { return problem_of(result, "steps"); }

std::vector<Matchup> matchups_by_steps(const Results& results) {
  return matchups_of(group_by(results, &Result::steps), Phase::total);
}

std::string steps_needed(const Crossing& crossing, const std::vector<Matchup>& matchups) {
  if (crossing.at) return "about " + format_roughly(crossing.at->value);
  if (crossing.verdict != "always") return "not within " + format_count(matchups.back().x);
  return matchups.front().x == 1 ? "1" : "at most " + format_count(matchups.front().x);
}

}  // namespace

Results sweeps_of_steps(const Results& results) {
  Results swept;
  const auto job_at_size = [](const Result& result) { return std::pair(job_of(result), result.n); };
  for (const auto& [job, alike] : group_by(results, job_at_size)) {
    if (matchups_by_steps(alike).size() > 1) swept.insert(swept.end(), alike.begin(), alike.end());
  }
  return swept;
}

void find_steps(const Results& sweeps, Analysis& analysis) {
  Sheet sheet{"break_even_steps",
              "Break-even steps",
              {{"problem", "problem"},
               {"n", "n"},
               {"verdict", "GPU wins"},
               {"steps", "from steps"},
               {"measured_from", "measured from"},
               {"measured_to", "to"},
               {"gpu", "GPU case there"},
               {"cpu", "CPU case there"},
               {"gain", "GPU's speed-up"}}};
  for (const auto& [job, all] : group_by(sweeps, job_of)) {
    Strings by_size;
    for (const auto& [n, alike] : group_by(all, &Result::n)) {
      const auto matchups = matchups_by_steps(alike);
      Crossing crossing = crossing_among(matchups);
      if (crossing.at) crossing.at->value = std::ceil(crossing.at->value);
      const Matchup& last = matchups.back();
      sheet.rows.push_back({job, n, crossing.verdict, crossing.cell(), matchups.front().x, last.x,
                            last.gpu->id, last.cpu->id, last.gain});
      by_size.push_back(
          fmt::format("{} at n = {}", steps_needed(crossing, matchups), format_count(n)));
    }
    analysis.findings.push_back(
        {sheet.key,
         fmt::format("{}: steps until a GPU wins the whole job, {}: {}.", job,
                     all.front()->starts_cold() ? "its start included" : "set-up aside",
                     join(by_size, "; ")),
         Usefulness::break_even_steps});
  }
  if (sheet.rows.empty()) {
    analysis.gaps.push_back({"After how many steps does a GPU win the whole job?",
                             "vbench --backend all --n 1e4..1e7:x10 --steps 1..100:x10"});
  }
  analysis.sheets.push_back(std::move(sheet));
}

}  // namespace vbench
