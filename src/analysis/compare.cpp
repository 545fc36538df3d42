#include "analysis/compare.hpp"

#include <set>
#include <unordered_map>

#include "analysis/differences.hpp"
#include "analysis/imports.hpp"
#include "analysis/recordings.hpp"
#include "analysis/repeat.hpp"
#include "analysis/round_logs.hpp"
#include "base/errors.hpp"
#include "report/twins.hpp"

namespace vbench {
namespace {

// A judgement that waits for the count of all judgements.
struct Pending {
  std::size_t judgement;
  Evidence evidence;
  std::vector<std::size_t> runs;  // that each recording is of
};

void check_metrics(const Strings& metrics, const Report& report) {
  Strings known(phase_names.begin(), phase_names.end());
  for (const Result& result : report.results) {
    for (const Series& series : result.series) {
      if (series.name != yardstick_series) append_new(known, std::string(series.name));
    }
  }
  for (const auto& metric : metrics) {
    if (!contains(known, metric))
      throw UserError("--metric: '{}' is unknown; choose from {}", metric, join(known));
  }
}

void check_sound(const Result& result, const char* side) {
  if (const auto flaw = result.flaw())
    throw UserError("{} of {} cannot be judged: {}; record it again", result.id, side, *flaw);
}

// What BASE failed in just so is no news, but a wrong result never passes.
bool is_new_failure(const Result& result, const History& history) {
  const auto shares_it = [&](const Measured& entry) {
    return entry.result->status == result.status;
  };
  return result.status == Status::wrong ||
         (result.status > Status::skipped && std::ranges::none_of(history, shares_it));
}

class Gate {
 public:
  Gate(std::span<const Report> bases, const Report& next, const GateOptions& options)
      : bases_(bases), next_(next), options_(options) {
    comparison_.threshold = options.threshold;
    for (const Report& base : bases) {
      for (const Result& result : base.results) {
        History& history = histories_[result.id];
        if (history.empty()) base_ids_.push_back(result.id);
        history.push_back({&base, &result});
      }
    }
  }

  // `notes` are about how the two sides were matched.
  Comparison run(Strings notes) {
    comparison_.notes = std::move(notes);
    std::unordered_map<std::string, const Result*> seen;
    const Twins twins(next_);
    bool any_common = false;
    for (const Result& result : next_.results) {
      if (const Result* first = seen.try_emplace(result.id, &result).first->second;
          first->system != result.system) {
        throw UserError(
            "{} stands on several systems of NEW ({}, {}); compare one system's report, or use "
            "`vbench fleet`",
            result.id, first->system, result.system);
      }
      check_sound(result, "NEW");
      const std::size_t first = comparison_.judgements.size();
      any_common |= judge_case(result);
      for (Judgement& judgement : std::span(comparison_.judgements).subspan(first))
        judgement.twin = twins.label_of(result);
    }
    const auto is_broken = [](const Judgement& each) { return each.outcome == Outcome::broken; };
    if (!any_common && std::ranges::none_of(comparison_.judgements, is_broken))
      throw UserError("the reports have no measured case in common; {}", why_none_is_common());
    for (const auto& id : base_ids_) {
      if (!seen.contains(id) && !measured(histories_.at(id)).empty())
        add({id, "", Outcome::missing, "only in BASE"});
    }
    for (const Pending& pending : pending_) decide(pending);
    for (Judgement& judgement : comparison_.judgements) {
      const Outcome outcome = judgement.outcome;
      judgement.fails =
          outcome == Outcome::slower || outcome == Outcome::broken ||
          (options_.strict && (outcome == Outcome::inconclusive || outcome == Outcome::missing ||
                               outcome == Outcome::measured_differently));
      if (judgement.fails) judgement.repeat = repeat_command(judgement, next_);
    }
    if (const Judgement* widest = comparison_.least_certain())
      comparison_.advice = advice_for(*widest->weighing);
    return std::move(comparison_);
  }

 private:
  static History measured(History history) {
    std::erase_if(history, [](const Measured& entry) { return !entry.result->ok(); });
    return history;
  }

  [[nodiscard]] std::string why_none_is_common() const {
    Strings ops;
    for (const Result& result : next_.results) append_new(ops, result.op);
    std::ranges::sort(ops);
    if (!ops.empty() && std::ranges::none_of(next_.results, &Result::ok))
      return fmt::format("{} could not be measured ({})", join(ops),
                         next_.results.front().failure());
    return "record both with the same flags" +
           (comparison_.notes.empty() ? "" : ". " + join(comparison_.notes, " "));
  }

  void add(Judgement judgement) { comparison_.judgements.push_back(std::move(judgement)); }
  void note(const std::string& text) {
    constexpr std::size_t most_notes = 20;
    if (comparison_.notes.size() < most_notes) append_new(comparison_.notes, text);
  }

  // True if BASE has a measurement of the case.
  bool judge_case(const Result& result) {
    const auto found = histories_.find(result.id);
    const History all = found == histories_.end() ? History{} : found->second;
    const History history = counterparts(measured(all), result);
    for (const Measured& entry : history) check_sound(*entry.result, "BASE");
    if (history.empty() && result.ok()) {
      add({result.id, "", Outcome::added, "not measured in BASE"});
    } else if (history.empty()) {
      add({result.id, "", is_new_failure(result, all) ? Outcome::broken : Outcome::unmeasured,
           result.failure()});
    } else if (!result.ok()) {
      add({result.id, "", Outcome::broken, "was ok, now " + result.failure()});
    } else if (!result.on_gpu() && std::ranges::any_of(history, [](const Measured& entry) {
                 return entry.result->on_gpu();
               })) {
      add({result.id, "", Outcome::broken, "ran on the GPU, now fell back to the CPU"});
    } else {
      judge_by_method(comparable(history, result), result);
    }
    return !history.empty();
  }

  void judge_by_method(const History& history, const Result& result) {
    History alike = history;
    std::erase_if(alike, [&](const Measured& entry) {
      return entry.result->method_number() != result.method_number();
    });
    if (alike.size() < history.size()) {
      note(alike.empty() ? "A case whose method has changed measures something else under the same "
                           "id, so its times cannot be compared. Record BASE again."
                         : "Part of BASE was left out: it was measured by another method.");
    }
    if (!alike.empty()) return collect_evidence(of_one_technique(alike, result), result);
    add({result.id, "", Outcome::measured_differently,
         fmt::format("method {} in BASE, {} in NEW", history.back().result->method_number(),
                     result.method_number())});
  }

  History of_one_technique(const History& history, const Result& result) {
    History alike = with_one_technique(history, result);
    if (alike.size() < history.size())
      note("Part of BASE was left out: it was measured with another instruction set or binding.");
    if (noted_conditions_.emplace(&*alike.back().result->conditions, &*result.conditions).second) {
      for (const auto& difference : condition_differences(*alike.back().result, result))
        note(difference);
    }
    return alike;
  }

  History comparable(const History& history, const Result& result) {
    History alike;
    std::string mismatch;
    for (const Measured& entry : history) {
      const auto difference = hardware_difference(*entry.report, *entry.result, next_, result);
      if (difference.empty()) alike.push_back(entry);
      if (!difference.empty()) mismatch = difference;
    }
    if (alike.empty() && !options_.any_hardware) {
      throw UserError("{} cannot be compared: {}; record both alike, or pass --any-hardware",
                      result.id, mismatch);
    }
    if (!mismatch.empty())
      note(alike.empty() ? "Compared although " + mismatch + "."
                         : "Part of BASE was left out: " + mismatch + ".");
    if (alike.empty()) alike = history;
    const System& before = alike.back().report->system_of(*alike.back().result);
    if (noted_systems_.emplace(&before, &next_.system_of(result)).second) {
      for (const auto& difference : software_differences(before, next_.system_of(result)))
        note(difference);
    }
    return alike;
  }

  void collect_evidence(const History& history, const Result& result) {
    Strings names;
    for (const auto& metric : options_.metrics)
      append_new(names, metric == name_of(Phase::compute) ? name_of(result.main_phase()) : metric);
    const bool same_hardware =
        hardware_difference(*history.front().report, *history.front().result, next_, result)
            .empty();
    const std::size_t before = pending_.size();
    for (const auto& name : names) {
      if (!result.median_of(name)) continue;
      Evidence evidence{name, {}, &result, options_.paired, same_hardware};
      evidence.uses_yardstick = options_.uses_yardstick;
      std::vector<std::size_t> runs;
      for (const Measured& entry : history) {
        // A copy of a report is no further evidence.
        const auto is_copy = [&](const Result* known) {
          return known->rounds_of(name) == entry.result->rounds_of(name);
        };
        if (entry.result->median_of(name) &&
            entry.result->find(name)->unit == result.find(name)->unit &&
            std::ranges::none_of(evidence.base, is_copy)) {
          evidence.base.push_back(entry.result);
          runs.push_back(static_cast<std::size_t>(entry.report - bases_.data()));
        }
      }
      if (evidence.base.empty()) continue;
      pending_.push_back({comparison_.judgements.size(), std::move(evidence), std::move(runs)});
      start_at_accepted_run(pending_.back());
      add({result.id, name});
    }
    if (pending_.size() == before)
      add({result.id, "", Outcome::unmeasured, "it has none of the chosen metrics"});
  }

  // Earlier runs still tell the noise, if they are enough for that.
  void start_at_accepted_run(Pending& pending) const {
    auto& [judgement, evidence, runs] = pending;
    const auto earlier =
        std::min(std::ranges::lower_bound(runs, options_.accepted_run), runs.end() - 1) -
        runs.begin();
    if (runs.size() >= RoundLogs::least_history) {
      evidence.accepted = static_cast<std::size_t>(earlier);
      return;
    }
    runs.erase(runs.begin(), runs.begin() + earlier);
    evidence.base.erase(evidence.base.begin(), evidence.base.begin() + earlier);
  }

  void note_origin(const Pending& pending, const Shift& origin, Judgement& judgement) {
    const std::size_t run = pending.runs[origin.at];
    if (run >= options_.run_names.size()) return;
    judgement.note =
        fmt::format("{} {}", origin.is_drift ? "drifting since" : "since", options_.run_names[run]);
    note(
        "If a change in the history was meant, `vbench history DIR --accept RUN` makes that run's "
        "level the baseline.");
  }

  [[nodiscard]] std::string advice_for(const Weighing& weighing) const {
    if (options_.paired) return "raise --budget, or gate fewer cases";
    if (weighing.too_few_rounds || weighing.lone)
      return "record both sides with --rounds 5, or use `vbench ab`";
    return "use `vbench ab`, or a quieter machine";
  }

  void decide(const Pending& pending) {
    const double alpha =
        (options_.paired ? paired_alpha : separate_alpha) / static_cast<double>(pending_.size());
    const auto weighing = weigh(pending.evidence, options_.threshold, alpha);
    if (!weighing) return;
    Judgement& judgement = comparison_.judgements[pending.judgement];
    judgement.weighing = weighing;
    judgement.outcome = static_cast<Outcome>(weighing->verdict);
    if (weighing->doubted) judgement.note = "the machine changed too";
    if (weighing->corrected) judgement.note = "corrected for the machine";
    if (weighing->by_best_samples) judgement.note = "by best samples";
    if (weighing->strays > 0)
      judgement.note += ", without " + plural(weighing->strays, "stray round");
    if (weighing->origin) note_origin(pending, *weighing->origin, judgement);
    if (weighing->lone) {
      judgement.note = "one sample";
      note("A single sample has no interval, and only a tenfold slowdown counts.");
    } else if (weighing->too_few_rounds) {
      note("So few rounds hide the noise between runs, and only large changes can be told.");
    }
  }

  std::span<const Report> bases_;
  const Report& next_;
  const GateOptions& options_;
  std::unordered_map<std::string, History> histories_;
  Strings base_ids_;
  std::set<std::pair<const System*, const System*>> noted_systems_;
  std::set<std::pair<const Labels*, const Labels*>> noted_conditions_;
  std::vector<Pending> pending_;
  Comparison comparison_;
};

}  // namespace

std::string name_of(Outcome outcome) {
  return std::array{"faster",  "same",  "slower",     "inconclusive",        "broken",
                    "missing", "added", "unmeasured", "measured differently"}
      .at(static_cast<std::size_t>(outcome));
}

bool Comparison::passed() const {
  return !failed() && std::ranges::any_of(judgements, [](const Judgement& judgement) {
    return judgement.weighing || judgement.outcome == Outcome::measured_differently;
  });
}

const Judgement* Comparison::least_certain() const {
  const Judgement* widest = nullptr;
  for (const Judgement& judgement : judgements) {
    if (judgement.outcome != Outcome::inconclusive || !judgement.weighing) continue;
    if (judgement.weighing->most_ratio() >
        (widest != nullptr ? widest->weighing->most_ratio() : 1 + threshold))
      widest = &judgement;
  }
  return widest;
}

Comparison compare(std::span<const Report> bases, const Report& next, const GateOptions& options) {
  check_metrics(options.metrics, next);
  if (!has_imports(next) && std::ranges::none_of(bases, has_imports))
    return Gate(bases, next, options).run({});
  std::vector<Report> matched;
  Strings notes;
  for (const Report& base : bases) {
    ImportMatcher matcher(base, next);
    matched.push_back(matcher.matched_base());
    for (const auto& note : matcher.notes()) append_new(notes, note);
  }
  if (notes.empty())
    notes = {
        "An import matches the textbook variant of its backend, which --preset stream records."};
  return Gate(matched, next, options).run(std::move(notes));
}

}  // namespace vbench
