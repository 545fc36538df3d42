#include "report/merge.hpp"

#include <fmt/format.h>

#include <utility>

#include "report/conditions.hpp"
#include "report/joined_system.hpp"

namespace vbench {
namespace {

constexpr std::string_view lost_rounds_warning = "it has fewer rounds than were asked for: ";

std::size_t place_of(const Result& result) {
  const std::hash<std::string> hash;
  return 31 * hash(result.system) + hash(result.id);
}

bool is_same_case(const Result& left, const Result& right) {
  return left.id == right.id && left.system == right.system;
}

// That a case could not start elsewhere is no reason to doubt its measurements.
bool outweighs(Status left, Status right) {
  using enum Status;
  constexpr std::array order{skipped, refused, ok, timeout, crashed, wrong};
  return std::ranges::find(order, left) > std::ranges::find(order, right);
}

Result* measurement_in(Result& result) { return const_cast<Result*>(result.measurement()); }

bool contradict(const Labels& left, const Labels& right) {
  return std::ranges::any_of(left, [&](const auto& label) {
    const auto other = right.find(label.first);
    return other != right.end() && other->second != label.second;
  });
}

// How well `result` goes with a `known` result of its case. A failure that measured nothing goes
// with any.
enum class Fit { none, any, same_kind, same_tags };
Fit fit_of(const Result& known, const Result& result, Tagged tagged) {
  if (known.status == Status::unknown || result.status == Status::unknown)
    return known.other == result.other ? Fit::same_kind : Fit::none;
  const Result* ours = known.measurement();
  const Result* theirs = result.measurement();
  const bool both_measured = ours != nullptr && theirs != nullptr;
  const bool tags_differ = both_measured ? ours->tags != theirs->tags : known.tags != result.tags;
  if (tagged == Tagged::apart && tags_differ) return Fit::none;
  if (both_measured && !measured_alike(*ours, *theirs)) return Fit::none;
  if (both_measured) return tags_differ ? Fit::same_kind : Fit::same_tags;
  return known.status == result.status ? Fit::same_kind : Fit::any;
}

}  // namespace

Merger::Merger(Report start, Tagged tagged) : report_(std::move(start)), tagged_(tagged) {
  // In place, since a second array of a fleet's results would be large.
  for (std::size_t position = 0; position < report_.results.size(); ++position) {
    vacant_.insert(position);
    add(std::exchange(report_.results[position], {}));
  }
}

void Merger::index(std::size_t position) {
  const Result& result = report_.results[position];
  positions_.emplace(place_of(result), position);
  if (result.worth_retrying()) failures_.emplace(result.id, position);
}

std::optional<std::size_t> Merger::partner_of(const Result& result, Tagged tagged) const {
  std::pair<Fit, std::size_t> best{Fit::none, 0};
  for (auto [entry, end] = positions_.equal_range(place_of(result)); entry != end; ++entry) {
    const Result& known = report_.results[entry->second];
    if (is_same_case(known, result))
      best = std::max(best, {fit_of(known, result, tagged), entry->second});
  }
  return best.first == Fit::none ? std::nullopt : std::optional(best.second);
}

// Pooling drops tags, so a round may come again under fewer or more of them. It is taken out then.
bool Merger::has_rounds_of_its_own(Result& measured) {
  for (auto [entry, end] = positions_.equal_range(place_of(measured)); entry != end; ++entry) {
    const Result* known = report_.results[entry->second].measurement();
    if (known == nullptr || known->tags == measured.tags ||
        contradict(*known->tags, *measured.tags))
      continue;
    if (is_same_case(*known, measured) && measured_alike(*known, measured) &&
        !pools_[entry->second].take_out(*known, measured))
      return false;
  }
  return true;
}

void Merger::add(Result result) {
  Result* measured = measurement_in(result);
  if (tagged_ == Tagged::apart && measured != nullptr && !has_rounds_of_its_own(*measured)) {
    if (result.ok()) return;
    result.kept.clear();
  }
  add(std::move(result), tagged_);
}

std::size_t Merger::add(Result result, Tagged tagged) {
  if (const auto position = partner_of(result, tagged)) {
    combine(*position, std::move(result));
    return *position;
  }
  const std::size_t position =
      vacant_.empty() ? report_.results.size() : vacant_.extract(vacant_.begin()).value();
  report_.results.resize(std::max(report_.results.size(), position + 1));
  report_.results[position] = std::move(result);
  index(position);
  return position;
}

void Merger::combine(std::size_t position, Result result) {
  Result& known = report_.results[position];
  Result* ours = measurement_in(known);
  Result* theirs = measurement_in(result);
  if (ours != nullptr && theirs != nullptr && pools_[position].add(*ours, *theirs))
    outdated_.insert(position);
  if (!outweighs(result.status, known.status)) {
    if (ours == nullptr && theirs != nullptr) known.kept.push_back(std::move(*theirs));
    return;
  }
  if (ours != nullptr) {
    result.kept.clear();
    result.kept.push_back(std::move(*ours));
  }
  known = std::move(result);
  if (known.worth_retrying()) failures_.emplace(known.id, position);
}

// On any system, since a requeued task may land on another node.
void Merger::withdraw_failures(const std::string& id) {
  for (auto [entry, end] = failures_.equal_range(id); entry != end; ++entry) {
    Result& failure = report_.results[entry->second];
    if (failure.id != id || !failure.worth_retrying()) continue;
    if (failure.kept.empty()) vacant_.insert(entry->second);
    Result measured = failure.kept.empty() ? Result{} : std::move(failure.kept.front());
    failure = std::move(measured);
  }
  failures_.erase(id);
}

void Merger::add_round(Result round) {
  withdraw_failures(round.id);
  if (round.ok() && !has_rounds_of_its_own(round)) return;
  const auto shortfall = round.ok() ? Result::Text() : round.failure();
  Result& result = report_.results[add(std::move(round), Tagged::pooled)];
  if (!result.ok()) return;
  std::erase_if(result.warnings,
                [](const std::string& text) { return text.starts_with(lost_rounds_warning); });
  if (shortfall) result.warnings.push_back(fmt::format("{}{}", lost_rounds_warning, *shortfall));
}

void Merger::add(const std::string& key, System system) {
  const auto [known, is_new] = report_.systems.try_emplace(key, system);
  if (!is_new && known->second.json != system.json) known->second = joined(known->second, system);
  known->second.joined |= system.joined;
}

void Merger::add(Report other) {
  report_.complete = report_.complete && other.complete;
  report_.merged = false;
  if (tagged_ == Tagged::pooled && report_.tags != other.tags) {
    append_new(report_.warnings,
               std::string("the joined reports' tags differ, so each result has only those that "
                           "are true of all its rounds"));
  }
  report_.share_only_tags_in(other.tags);
  other.share_only_tags_in(report_.tags);
  if (report_.command != other.command) report_.command.clear();
  if (report_.seed != other.seed) report_.seed.reset();
  if (other.started && (!report_.started || *other.started < *report_.started))
    report_.started = other.started;
  if (report_.sweeps != other.sweeps) report_.sweeps.clear();
  for (const auto& warning : other.warnings) append_new(report_.warnings, warning);
  if (!other.expected_nodes.empty()) {
    std::set<std::string> nodes(other.expected_nodes.begin(), other.expected_nodes.end());
    nodes.insert(report_.expected_nodes.begin(), report_.expected_nodes.end());
    report_.expected_nodes.assign(nodes.begin(), nodes.end());
  }
  for (auto& [key, system] : other.systems) add(key, std::move(system));
  for (Result& result : other.results) add(std::move(result));
}

Report& Merger::report() {
  for (const std::size_t position : std::exchange(outdated_, {}))
    measurement_in(report_.results[position])->summarize();
  if (!std::exchange(vacant_, {}).empty()) {
    std::erase_if(report_.results, [](const Result& result) { return result.id.empty(); });
    positions_.clear();
    failures_.clear();
    pools_.clear();
    for (std::size_t position = 0; position < report_.results.size(); ++position) index(position);
  }
  return report_;
}

std::optional<std::string> case_lost(const Report& old, const Report& next) {
  std::unordered_multimap<std::size_t, const Result*> measurements;
  for (const Result& result : next.results) {
    if (const Result* measured = result.measurement())
      measurements.emplace(place_of(result), measured);
  }
  for (const Result& result : old.results) {
    const Result* measured = result.measurement();
    if (measured == nullptr) continue;
    const auto [first, last] = measurements.equal_range(place_of(result));
    std::map<const Result*, RoundPool> pools;
    for (std::size_t round = 0; round < measured->rounds(); ++round) {
      const auto holds_it = [&](const auto& entry) {
        return pools[entry.second].holds(*entry.second, *measured, round);
      };
      if (std::none_of(first, last, holds_it)) return result.id;
    }
  }
  return std::nullopt;
}

}  // namespace vbench
