// Who won the whole job, by how much, and why?
#include <fmt/format.h>

#include "analysis/matchups.hpp"

namespace vbench {
namespace {

double total_of(const Result& result) { return *result.time(Phase::total); }

// With the launch shape, where that is what was swept.
std::string racer_of(const Result& result) {
  std::string name = contender_of(result);
  for (const std::string axis : {"block", "grid"}) {
    if (const auto value = result.as_asked(axis))
      name.insert(name.size() - 1, fmt::format(", {} {}", axis, *value));
  }
  return name;
}

std::size_t count_of_backends(const Results& results) {
  return group_by(results, &Result::backend).size();
}

// The cases of one problem and size that most backends ran: a swept problem's, and its largest.
Results main_field(const Results& results) {
  Results best;
  std::tuple<std::size_t, bool, std::size_t, std::uint64_t> best_rank{};
  for (const auto& [problem, all] : by_problem(results)) {
    const auto by_size = group_by(all, &Result::n);
    for (const auto& [n, field] : by_size) {
      const std::tuple rank(count_of_backends(field), field.size() > 1, by_size.size(), n);
      if (rank > best_rank) std::tie(best_rank, best) = std::pair(rank, field);
    }
  }
  return best;
}

Race race_of(Results field) {
  if (const auto race = race_of_backends(field, Phase::total)) return *race;
  const Result* winner = quickest_of(field, Phase::total);
  std::erase(field, winner);
  return {winner, quickest_of(field, Phase::total), Phase::total};
}

std::string outcome_of(const Race& race, const Results& field) {
  const Result& winner = *race.winner;
  const std::string job = fmt::format("{} at n = {}", problem_of(winner), format_count(winner.n));
  const std::string time = format_seconds(total_of(winner));
  if (race.is_tie())
    return fmt::format("{} and {} tie on {}, at about {}.", racer_of(winner),
                       racer_of(*race.runner_up), job, time);
  const auto baseline = std::ranges::find_if(field, &Result::baseline);
  const std::string over_baseline =
      baseline == field.end() || winner.baseline || race.runner_up->baseline
          ? ""
          : fmt::format(", and {}x as fast as {}",
                        format_number(total_of(**baseline) / total_of(winner)),
                        racer_of(**baseline));
  return fmt::format("{}{} wins the whole job of {}, in {}: {} as fast as {}{}.", racer_of(winner),
                     race.odds(), job, time, format_factor(race.lead()), racer_of(*race.runner_up),
                     over_baseline);
}

// The first within 1% of the quickest, so that chance does not choose among a device's backends.
const Result* first_of_the_quickest(const Results& field) {
  const Result* quickest = quickest_of(field, Phase::total);
  if (quickest == nullptr) return nullptr;
  return *std::ranges::find_if(
      field, [&](const Result* each) { return total_of(*each) <= 1.01 * total_of(*quickest); });
}

// Keeps the CPU in sight where two GPU cases race, and the other way round. Otherwise empty.
std::string other_side_of(const Race& race, const Results& field) {
  const bool on_gpu = race.winner->on_gpu();
  const Result* other = first_of_the_quickest(on_side(field, !on_gpu));
  if (other == nullptr || race.runner_up->on_gpu() != on_gpu) return {};
  return fmt::format(" The best on a {}, {}, takes {}x as long.", on_gpu ? "CPU" : "GPU",
                     racer_of(*other), format_number(total_of(*other) / total_of(*race.winner)));
}

double step_of(const Result& result) { return result.time(Phase::compute).value_or(0); }

bool computes_apart(const Result& result) {
  return quickest_of({&result}, Phase::compute) != nullptr;
}

// What takes most of the job besides compute. Empty if little does.
std::string overhead_of(const Result& result) {
  const double start = result.median_of(start_series).value_or(0);
  const double transfer = result.time(Phase::transfer).value_or(0);
  const double percent = std::min(99.0, 100 * std::max(start, transfer) / total_of(result));
  return percent < 10 ? ""
                      : fmt::format("spends {:.0f}% of its job {}", percent,
                                    start > transfer ? "starting up" : "moving the data");
}

// Empty where the times show no cause.
std::string reason_of(const Race& race, Results field) {
  constexpr double clearly = 1.1;
  const Result& winner = *race.winner;
  const Result& second = *race.runner_up;
  if (!computes_apart(winner)) return "It moves the data while it computes.";
  std::erase_if(field, [](const Result* result) {
    return overhead_of(*result).empty() || !computes_apart(*result);
  });
  std::erase_if(field,
                [&](const Result* result) { return step_of(*result) * 2 > step_of(winner); });
  if (const Result* held_up = first_of_the_quickest(field)) {
    return fmt::format("{} computes {}x as fast, but {}.", racer_of(*held_up),
                       format_number(step_of(winner) / step_of(*held_up)), overhead_of(*held_up));
  }
  if (race.is_tie() || !computes_apart(second)) return {};
  const double lost = total_of(second) - total_of(winner);
  const double lost_computing =
      (step_of(second) - step_of(winner)) * static_cast<double>(winner.steps());
  if (lost_computing < lost / 2 && !overhead_of(second).empty())
    return fmt::format("The gap is not in compute: {} {}.", racer_of(second), overhead_of(second));
  if (step_of(second) < clearly * step_of(winner) || !winner.bandwidth_gbs || !second.bandwidth_gbs)
    return {};
  const std::string where = winner.fits_in && winner.fits_in != second.fits_in
                                ? fmt::format(", with its arrays in {}", *winner.fits_in)
                                : "";
  return fmt::format("The gap is in compute: {} against {} GB/s{}.",
                     format_number(*winner.bandwidth_gbs), format_number(*second.bandwidth_gbs),
                     where);
}

// Empty if no other problem or size was raced.
std::string reach_of(const Race& race, const Results& results) {
  std::size_t races = 0;
  std::size_t lost = 0;
  Strings others;
  const bool of_backends = race.winner->backend != race.runner_up->backend;
  const auto name = [&](const Result& result) {
    return of_backends ? result.backend : racer_of(result);
  };
  for (const auto& [key, field] : group_by(
           results, [](const Result& result) { return std::pair(problem_of(result), result.n); })) {
    const auto is_winner = [&](const Result* result) {
      return name(*result) == name(*race.winner);
    };
    if (contains(field, race.winner) || std::ranges::none_of(field, is_winner) ||
        std::ranges::all_of(field, is_winner))
      continue;
    ++races;
    const Result* best = quickest_of(field, Phase::total);
    Results own = field;
    std::erase_if(own, std::not_fn(is_winner));
    if (Race{best, quickest_of(own, Phase::total), Phase::total}.is_tie()) continue;
    ++lost;
    append_new(others, name(*best));
  }
  if (races == 0) return {};
  const std::string elsewhere = races == 1 ? "the one other size or problem"
                                           : fmt::format("the other {} sizes and problems", races);
  if (lost == 0) return fmt::format("Nothing beats {} in {}.", name(*race.winner), elsewhere);
  return fmt::format("{} loses {}{}, to {}.", name(*race.winner),
                     lost == races ? "" : fmt::format("{} of ", lost), elsewhere,
                     join(others, " or "));
}

std::string lone_outcome_of(const Result& result) {
  return fmt::format("{} takes {} for {} at n = {}{}.", racer_of(result),
                     format_seconds(total_of(result)), problem_of(result), format_count(result.n),
                     result.bandwidth_gbs ? fmt::format(", and computes at {} GB/s",
                                                        format_number(*result.bandwidth_gbs))
                                          : "");
}

}  // namespace

void decide(Results results, Analysis& analysis) {
  std::erase_if(results, [](const Result* result) { return !result->time(Phase::total); });
  const Results field = main_field(results);
  if (field.size() == 1) analysis.decision = {lone_outcome_of(*field.front())};
  if (field.size() < 2) return;
  const Race race = race_of(field);
  analysis.decision = {outcome_of(race, field) + other_side_of(race, field), reason_of(race, field),
                       reach_of(race, results)};
  std::erase(analysis.decision, "");
}

}  // namespace vbench
