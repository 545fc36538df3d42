#include "run/resumption.hpp"

#include <set>

#include "plan/expansion.hpp"
#include "plan/flags.hpp"
#include "report/case_id.hpp"
#include "report/reading.hpp"
#include "run/catalog.hpp"
#include "run/outcome.hpp"
#include "system/snapshot.hpp"

namespace vbench {
namespace {

Flags axes_in(Flags sweep) {
  for (const auto& [name, values] : without_axes(sweep)) sweep.erase(name);
  return sweep;
}

// They take the new settings, but keep their own count of rounds.
std::vector<Flags> sweeps_beyond(const std::vector<Flags>& earlier,
                                 const std::vector<Flags>& asked) {
  Flags settings = without_axes(asked.front());
  settings.erase("rounds");
  std::vector<Flags> rest;
  for (const Flags& sweep : earlier) {
    const auto is_same = [&](const Flags& other) { return axes_in(other) == axes_in(sweep); };
    if (std::ranges::none_of(asked, is_same)) append_new(rest, layered(sweep, settings));
  }
  return rest;
}

// The planned cases take their place, under ids that name the backend's axes.
void drop_stand_ins(const Plan& plan, Report& report) {
  std::set<std::string> planned;
  for (const CaseSpec& spec : plan) {
    CaseId id = CaseId::parse(spec.id);
    id.axes = {*id.axes.find(size_axis().name)};
    planned.insert(id.text());
  }
  std::erase_if(report.results, [&](const Result& result) {
    return result.stands_in && result.kept.empty() &&
           planned.contains(id_without(result.id, {"intensity"}));
  });
}

// The results of a report that forgot its sweeps may have had any tag, and lost it by pooling.
bool is_new_to(const Report& report, const std::string& name) {
  const auto names_it = [&](const Flags& sweep) {
    return std::ranges::any_of(values_of(sweep, "tag"),
                               [&](const std::string& tag) { return tag.starts_with(name + "="); });
  };
  return !report.sweeps.empty() && std::ranges::none_of(report.sweeps, names_it) &&
         !contains(report.differing_tag_names(), name);
}

// A new tag is the whole report's. A changed one is true only of the rounds to come.
Labels take_tags(Labels given, Report& report) {
  if (report.results.empty()) report.tags = given;
  for (const auto& tag : given) {
    if (is_new_to(report, tag.first)) report.tags.insert(tag);
  }
  given.insert(report.tags.begin(), report.tags.end());
  report.share_only_tags_in(given);
  for (const auto& [name, value] : report.tags) given.erase(name);
  return given;
}

}  // namespace

Resumption::Resumption(Path path)
    : path_(std::move(path)), earlier_(read_report(path_)), was_complete_(earlier_.complete) {}

std::vector<Flags> Resumption::sweeps(bool axes_are_given) {
  std::vector<Flags> sweeps;
  std::ranges::transform(earlier_.sweeps, std::back_inserter(sweeps), without_local);
  if (!sweeps.empty() || axes_are_given) return sweeps;
  if (earlier_.results.empty())
    throw UserError("{} remembers no sweep; give the flags that say what to measure",
                    path_.string());
  sweep_is_guessed_ = true;
  std::set<std::string> ids;
  for (const Result& result : earlier_.results) ids.insert(result.id);
  return {{{"case", {ids.begin(), ids.end()}}, {"skip-unavailable", {"true"}}}};
}

void Resumption::check_compatible(const Report& fresh, bool any_system) const {
  if (earlier_.seed && earlier_.seed != fresh.seed) {
    throw UserError("{} was measured with --seed {}; pass that, or choose another -o",
                    path_.string(), *earlier_.seed);
  }
  if (!earlier_.systems.empty() && !earlier_.systems.contains(system_key()) && !any_system) {
    throw UserError(
        "{} comes from another system or build ({}; this is {}); pass --any-system, or choose "
        "another -o",
        path_.string(), earlier_.systems.begin()->first, system_key());
  }
}

Recorder Resumption::open(Report fresh, const Plan& plan, bool any_system, OutputClaim claim) {
  check_compatible(fresh, any_system);
  drop_stand_ins(plan, earlier_);
  const Labels own_tags = take_tags(std::move(fresh.tags), earlier_);
  rest_ = sweeps_beyond(earlier_.sweeps, fresh.sweeps);
  earlier_.sweeps = rest_;
  if (!sweep_is_guessed_) std::ranges::move(fresh.sweeps, std::back_inserter(earlier_.sweeps));
  return {std::move(earlier_), std::move(claim), own_tags};
}

bool Resumption::is_rest_done(const Report& report) const {
  if (sweep_is_guessed_) return was_complete_;
  if (rest_.empty()) return true;
  try {
    Catalog catalog(settings_from(rest_.front()));
    return is_fulfilled(make_plan(rest_, catalog), report);
  } catch (const UserError&) {
    return was_complete_;  // such as a plugin that has gone
  }
}

}  // namespace vbench
