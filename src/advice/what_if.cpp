#include "advice/what_if.hpp"

#include <fmt/format.h>

#include <cmath>
#include <deque>

#include "advice/candidates.hpp"

namespace vbench::advice {
namespace {

// A rival must be ahead by this much, or ties would count as changes of the answer.
constexpr double clear_lead = 1.04;

// The seconds by which the best rival is clearly ahead; negative while the answer stands.
double rivals_lead(const Sides& sides, Schedule schedule) {
  return quickest_of(sides.own, schedule)->seconds(schedule) -
         clear_lead * quickest_of(sides.rivals, schedule)->seconds(schedule);
}

// The value nearest to `now`, by its ratio, at which a rival leads. A way counts only if at its
// end the lead is beyond the noise.
std::optional<std::uint64_t> nearest_turn(
    const Sides& sides, std::uint64_t now, std::uint64_t most,
    const std::function<Schedule(std::uint64_t)>& schedule_at) {
  constexpr std::uint64_t finest_share = 50;
  const auto if_sure = [&](std::uint64_t end) {
    const Schedule schedule = schedule_at(end);
    return quickest_of(sides.rivals, schedule)->interval(schedule).high <
                   quickest_of(sides.own, schedule)->interval(schedule).low
               ? end
               : now;
  };
  const std::uint64_t lowest = if_sure(1);
  const std::uint64_t highest = if_sure(most);
  for (std::uint64_t down = now, up = now; down > lowest || up < highest;) {
    up = std::min(highest, up + std::max<std::uint64_t>(1, up / finest_share));
    down = std::max(lowest, down - std::max<std::uint64_t>(1, down / finest_share));
    for (const std::uint64_t value : {up, down}) {
      if (value != now && rivals_lead(sides, schedule_at(value)) > 0) return value;
    }
  }
  return std::nullopt;
}

std::string about(std::uint64_t value) { return format_roughly(static_cast<double>(value)); }

WhatIf with_other_steps(const JobSpec& job, const Sides& sides) {
  const auto schedule_at = [&](std::uint64_t steps) {
    return Schedule{steps, job.schedule().trips() > 1 ? job.sync_every : steps};
  };
  const auto turn = nearest_turn(sides, job.steps, max_steps, schedule_at);
  if (!turn) {
    return {"steps", job.schedule().trips() > 1
                         ? "Steps: no number clearly changes it, while the data goes back so often."
                         : "Steps: no number clearly changes it."};
  }
  return {"steps",
          fmt::format("Steps: with about {} or {}, {} wins.", about(*turn),
                      *turn > job.steps ? "more" : "fewer",
                      quickest_of(sides.rivals, schedule_at(*turn))->name),
          turn};
}

std::optional<WhatIf> with_other_trips(const JobSpec& job, const Sides& sides) {
  const auto schedule_at = [&](std::uint64_t every) { return Schedule{job.steps, every}; };
  const auto turn = nearest_turn(sides, job.sync_every, job.steps, schedule_at);
  if (!turn) return std::nullopt;
  return WhatIf{
      "sync_every",
      fmt::format("Trips: if the data goes back every {}, {} wins.",
                  *turn == 1 ? "step"
                             : about(*turn) + (*turn > job.sync_every ? " steps or less often"
                                                                      : " steps or more often"),
                  quickest_of(sides.rivals, schedule_at(*turn))->name),
      turn};
}

// The two sides at other sizes. Of the GPU's options only the best is taken, and ranks are left
// out where a side has others, since their starts are slow to sample.
class Ladder {
 public:
  Ladder(const Sides& sides, Schedule schedule, Survey& survey) : sides_(sides), survey_(survey) {
    for (Options* side : {&sides_.own, &sides_.rivals}) {
      // Noise in a runtime's start may hide which option is the best on a larger job.
      const Option* best = std::ranges::min(*side, {}, [&](const Option* option) {
        return option->seconds(schedule) - (option->on_gpu() ? option->cost().context : 0);
      });
      std::erase_if(*side, [&](const Option* option) {
        return option != best && (option->on_gpu() || option->backend->distributed());
      });
    }
  }

  [[nodiscard]] const Sides& sides() const { return sides_; }

  // False if an option cannot go there, or there is no time.
  bool move(std::uint64_t from, std::uint64_t to) {
    for (Options* side : {&sides_.own, &sides_.rivals}) {
      for (const Option*& option : *side) {
        if (lack_of_memory(*option, to)) return false;
        const auto cost =
            std::min(from, to) >= survey_.largest_sampled_size()
                ? option->cost().scaled(static_cast<double>(to) / static_cast<double>(from),
                                        option->fixed)
                : survey_.sample_at(*option, to);
        if (!cost) return false;
        Option& moved = rungs_.emplace_back(*option);
        moved.costs = {*cost};
        option = &moved;
      }
    }
    return true;
  }

 private:
  Sides sides_;
  Survey& survey_;
  std::deque<Option> rungs_;
};

// Harder models start more slowly, so a larger job favours them.
WhatIf with_other_size(const JobSpec& job, const Sides& sides, Survey& survey) {
  constexpr std::uint64_t factor = 8;
  constexpr std::uint64_t least = 100;
  const Schedule schedule = job.schedule();
  const bool grows = sides.own.front()->position < sides.rivals.front()->position;
  Ladder ladder(sides, schedule, survey);
  std::uint64_t n = job.n;
  for (double lead = std::min(0.0, rivals_lead(sides, schedule));;) {
    const std::uint64_t next = grows ? n * factor : n / factor;
    if ((!grows && next < least) || !ladder.move(n, next)) break;
    const double before = std::exchange(lead, rivals_lead(ladder.sides(), schedule));
    if (lead > 0) {
      const double turn =
          std::lerp(static_cast<double>(n), static_cast<double>(next), before / (before - lead));
      return {
          "size",
          fmt::format("Size: at about n = {} or {}, {} wins.", format_roughly(turn),
                      grows ? "more" : "less", quickest_of(ladder.sides().rivals, schedule)->name),
          static_cast<std::uint64_t>(turn)};
    }
    n = next;
  }
  if (n == job.n) {
    return {"size", fmt::format("Size: no {} one was tried, for lack of {}.",
                                grows ? "larger" : "smaller", grows ? "memory or time" : "time")};
  }
  return {"size",
          fmt::format("Size: the answer stands {} to n = {}.", grows ? "up" : "down", about(n))};
}

// The option with the gain's axis at `value`, if its backend declares that gain.
std::optional<Option> varied(const Option& option, const Gain& usual, std::string Gain::*value,
                             const JobSpec& job, Survey& survey) {
  const auto gain = std::ranges::find(option.backend->gains, usual.name, &Gain::name);
  if (gain == option.backend->gains.end()) return std::nullopt;
  Option other = option;
  other.spec.axes[gain->axis] = (*gain).*value;
  std::vector<Cost> costs;
  for (int sample = 0; sample < 2; ++sample) {
    if (const auto cost = survey.sample_at(other, job.n)) costs.push_back(*cost);
  }
  other.costs = costs;
  return costs.empty() ? std::nullopt : std::optional(other);
}

std::string outcome_of(const Option& changed, const Option& other_side, const Option& recommended,
                       Schedule schedule) {
  const bool wins = changed.seconds(schedule) < other_side.seconds(schedule);
  const Option& winner = wins ? changed : other_side;
  return fmt::format("{} takes {}, {}", changed.name, format_seconds(changed.seconds(schedule)),
                     winner.on_gpu() == recommended.on_gpu() ? "and the answer stands"
                                                             : "so " + winner.name + " wins");
}

}  // namespace

Sides::Sides(const Options& options, const Option& recommended)
    : own(on_side(options, recommended.on_gpu())), rivals(on_side(options, !recommended.on_gpu())) {
  if (!rivals.empty()) return;
  rivals = std::exchange(own, {&recommended});
  std::erase(rivals, &recommended);
}

std::vector<WhatIf> what_ifs(const JobSpec& job, const Options& options, const Option& recommended,
                             Survey& survey) {
  const Sides sides(options, recommended);
  if (sides.rivals.empty()) return {};
  const Schedule schedule = job.schedule();
  std::vector<WhatIf> found{with_other_steps(job, sides)};
  const Option* cpu = quickest_of(on_side(options, false), schedule);
  const Option* gpu = quickest_of(on_side(options, true), schedule);
  if (cpu == nullptr || gpu == nullptr) {
    found.push_back(with_other_size(job, sides, survey));
    return found;
  }
  if (const auto trips = with_other_trips(job, sides)) found.push_back(*trips);
  const auto unpinned = varied(*gpu, usual_gains::pinning(), &Gain::from, job, survey);
  found.push_back(with_other_size(job, sides, survey));
  if (unpinned) {
    found.push_back({"pinning", fmt::format("Pinning: without it, {}.",
                                            outcome_of(*unpinned, *cpu, recommended, schedule))});
  }
  // So that the GPU's lead is also seen beside the best that the CPU can do.
  const auto tuned = varied(*cpu, usual_gains::tuning(), &Gain::to, job, survey);
  if (tuned && clear_lead * tuned->seconds(schedule) < cpu->interval(schedule).low) {
    found.push_back({"tuning", fmt::format("Tuning: with vbench's own kernel, {}.",
                                           outcome_of(*tuned, *gpu, recommended, schedule))});
  }
  return found;
}

}  // namespace vbench::advice
