#include "render/comparison_view.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/json.hpp"
#include "report/case_id.hpp"

namespace vbench {
namespace {

// A pull request's comment holds 65,536 characters.
constexpr std::size_t most_markdown_rows = 150;

std::map<Outcome, std::size_t> tally(const Comparison& comparison) {
  std::map<Outcome, std::size_t> counts;
  for (const Judgement& judgement : comparison.judgements) ++counts[judgement.outcome];
  return counts;
}

std::string interval_of(const Ratio& ratio) {
  if (std::isnan(ratio.low)) return "no interval";
  return std::isfinite(ratio.high) && ratio.high < 1000
             ? fmt::format("{:.3f} to {:.3f}", ratio.low, ratio.high)
             : "unbounded";
}

std::string noted_outcome(const Judgement& judgement) {
  return name_of(judgement.outcome) + (judgement.note.empty() ? "" : ": " + judgement.note);
}

std::string describe(const Judgement& judgement) {
  const auto& weighing = judgement.weighing;
  if (!weighing) return noted_outcome(judgement);
  return fmt::format("{}, {:.3f} times the {} ({})", noted_outcome(judgement),
                     weighing->ratio.value, weighing->unit == time_unit ? "time" : judgement.metric,
                     interval_of(weighing->ratio));
}

Strings cells_of(const Judgement& judgement) {
  const auto& weighing = judgement.weighing;
  if (!weighing)
    return {judgement.name(), "-", "-", "-", "-", "-", "-", "-", noted_outcome(judgement)};
  return {judgement.name(),
          judgement.metric,
          format_value(weighing->base_value, weighing->unit),
          format_value(weighing->new_value, weighing->unit),
          weighing->yardstick_ratio ? fmt::format("{:.3f}", *weighing->yardstick_ratio) : "-",
          fmt::format("{:.3f}", weighing->ratio.value),
          interval_of(weighing->ratio),
          fmt::format("{}/{}", weighing->base_rounds, weighing->new_rounds),
          noted_outcome(judgement)};
}

// Empty if no verdict leaves room for a slowdown past the threshold.
std::string what_may_be_unseen(const Comparison& comparison) {
  const Judgement* widest = comparison.least_certain();
  if (widest == nullptr) return {};
  const double most = widest->weighing->most_ratio();
  return fmt::format("A slowdown of {} could have gone unseen, in {} of {}. To narrow that, {}.",
                     most < 1000 ? fmt::format("up to {:.0f}%", 100 * (most - 1)) : "any size",
                     widest->metric, widest->name(), comparison.advice);
}

std::string xml(const std::string& text) {
  // The JSON library replaces bytes that are not UTF-8, which XML forbids too.
  std::string safe = printable(Json::parse(dump(text)).get<std::string>());
  for (const auto& [from, to] : {std::pair{"&", "&amp;"},
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\uFFFE", " "},
                                 {"\uFFFF", " "}}) {
    safe = replace_all(std::move(safe), from, to);
  }
  return safe;
}

}  // namespace

void show_comparison(const Comparison& comparison, Document& document) {
  Strings counts;
  for (const auto& [outcome, count] : tally(comparison))
    counts.push_back(fmt::format("{} {}", count, name_of(outcome)));
  document.heading(fmt::format("The gate {}: {} (threshold {:g}%)",
                               comparison.failed()   ? "failed"
                               : comparison.passed() ? "passed"
                                                     : "judged nothing",
                               join(counts), 100 * comparison.threshold));
  if (const auto unseen = what_may_be_unseen(comparison); !unseen.empty())
    document.paragraph(unseen);
  std::vector<const Judgement*> shown;
  for (const Judgement& judgement : comparison.judgements) shown.push_back(&judgement);
  std::ranges::stable_sort(shown, {}, [](const Judgement* j) {
    return std::tuple(!j->fails, j->outcome != Outcome::faster, !j->weighing);
  });
  if (document.is_markdown()) shown.resize(std::min(shown.size(), most_markdown_rows));
  Table table{{{"case"},
               {"metric"},
               {"base", true, Need::some},
               {"new", true, Need::some},
               {"yardstick", true, Need::slight},
               {"ratio", true},
               {"interval", true},
               {"rounds", true, Need::slight},
               {"verdict"}}};
  Strings repeats;
  for (const Judgement* j : shown) {
    const Tone tone = j->fails                        ? Tone::bad
                      : j->outcome == Outcome::faster ? Tone::good
                                                      : Tone::plain;
    table.rows.push_back({cells_of(*j), tone});
    if (j->fails && (repeats.empty() || repeats.back() != j->repeat)) repeats.push_back(j->repeat);
  }
  document.table(table);
  if (shown.size() < comparison.judgements.size())
    document.paragraph(fmt::format("{} more rows are in --format json.",
                                   comparison.judgements.size() - shown.size()));
  Strings notes = comparison.notes;
  notes.emplace_back(
      "Base and new are geometric means over the rounds, where `vbench show` gives the median of "
      "all samples.");
  if (std::ranges::any_of(
          shown, [](const Judgement* j) { return j->weighing && j->weighing->yardstick_ratio; })) {
    notes.emplace_back(
        "The yardstick is the same ratio for fixed work of vbench's own, so it shows how the "
        "machine itself changed. A corrected ratio is divided by it.");
  }
  document.bullets(notes);
  if (!repeats.empty()) document.paragraph("To repeat each failure:");
  document.commands(repeats);
}

Json encode(const Comparison& comparison) {
  Json verdicts = Json::array();
  for (const Judgement& j : comparison.judgements) {
    const auto measured = [&](auto value) { return j.weighing ? Json(value) : Json(); };
    const Weighing weighing = j.weighing.value_or(Weighing{});
    const auto in_seconds = [&](double value) {
      return weighing.unit == time_unit ? Json(value) : Json();
    };
    verdicts.push_back({{"id", j.id},
                        {"metric", text_or_null(j.metric)},
                        {"verdict", name_of(j.outcome)},
                        {"fails", j.fails},
                        {"note", text_or_null(j.note)},
                        {"ratio", measured(weighing.ratio.value)},
                        {"ratio_low", measured(weighing.ratio.low)},
                        {"ratio_high", measured(weighing.ratio.high)},
                        {"corrected", weighing.corrected},
                        {"by_best_samples", weighing.by_best_samples},
                        {"stray_rounds", measured(weighing.strays)},
                        {"yardstick_ratio", or_null(weighing.yardstick_ratio)},
                        {"base_seconds", in_seconds(weighing.base_value)},
                        {"new_seconds", in_seconds(weighing.new_value)},
                        {"base_rounds", measured(weighing.base_rounds)},
                        {"new_rounds", measured(weighing.new_rounds)},
                        {"repeat", text_or_null(j.repeat)}});
    if (!j.twin.empty()) verdicts.back()["twin"] = j.twin;
    if (j.weighing && weighing.unit != time_unit) {
      verdicts.back().update({{"unit", weighing.unit},
                              {"base_value", weighing.base_value},
                              {"new_value", weighing.new_value}});
    }
  }
  Strings notes = comparison.notes;
  const Judgement* widest = comparison.least_certain();
  if (widest != nullptr) notes.push_back(what_may_be_unseen(comparison));
  return {{"schema", "vbench-compare/1"},
          {"passed", comparison.passed()},
          {"threshold_percent", 100 * comparison.threshold},
          {"verdicts", verdicts},
          {"unseen_ratio", widest != nullptr ? Json(widest->weighing->most_ratio()) : Json()},
          {"notes", notes}};
}

std::string as_junit(const Comparison& comparison) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  for (const Judgement& j : comparison.judgements) {
    std::string body = fmt::format("<system-out>{}</system-out>", xml(describe(j)));
    if (j.fails) {
      ++failures;
      body.insert(0, fmt::format("<failure type=\"{0}\" message=\"{1}\">{1}\n{2}</failure>",
                                 name_of(j.outcome), xml(describe(j)), xml(j.repeat)));
    } else if (j.outcome != Outcome::same && j.outcome != Outcome::faster) {
      ++skipped;
      body.insert(0, fmt::format(R"(<skipped message="{}"/>)", xml(describe(j))));
    }
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                         xml("vbench." + CaseId::parse(j.id).backend),
                         xml(trim(j.name() + " " + j.metric)), body);
  }
  const std::size_t errors = comparison.failed() || comparison.passed() ? 0 : 1;
  if (errors > 0) {
    cases += R"(    <testcase classname="vbench" name="gate"><error message="it judged nothing"/>)"
             "</testcase>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"vbench\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{} "
      " "
      "</testsuite>\n</testsuites>\n",
      comparison.judgements.size() + errors, failures, errors, skipped, cases);
}

}  // namespace vbench
