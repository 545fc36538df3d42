// A report in memory. docs/report-format.md explains the fields.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/interned.hpp"
#include "base/text.hpp"
#include "report/axes.hpp"
#include "report/series.hpp"

namespace vbench {

inline constexpr unsigned report_format_version = 1;

// In rising order of gravity. The last stands for any status of a later release.
enum class Status { ok, skipped, refused, timeout, crashed, wrong, unknown };
inline constexpr std::array<std::string_view, 7> status_names{
    "ok", "skipped", "refused", "timeout", "crashed", "wrong", "unknown"};
inline std::string name_of(Status status) {
  return std::string(status_names.at(static_cast<std::size_t>(status)));
}

// Fields that only pass through, those of later releases included, as the text of a JSON object.
// Text takes a fraction of a tree's memory, which counts at 10,000 nodes.
using OtherFields = std::string;

using Labels = std::map<std::string, std::string>;

// A few numbers by name, in a third of a map's memory. The names are constants, or `lasting`.
template <class Number>
using Amounts = std::vector<std::pair<std::string_view, Number>>;

template <class Number>
std::optional<Number> amount_of(const Amounts<Number>& amounts, std::string_view name) {
  for (const auto& [known, amount] : amounts) {
    if (known == name) return amount;
  }
  return std::nullopt;
}

struct Result {
  using Text = std::optional<std::string>;
  using Count = std::optional<std::uint64_t>;

  std::string id, system, backend, op, type;
  std::uint64_t n = 0;
  AxisValues axes;      // what really ran, with any axis of a later release that the id names
  AxisValues own_axes;  // the plugin's
  Count method;         // older reports lack it
  Status status = Status::ok;
  Text reason, ran_on, device_name, clock, fits_in;
  Text imported_from;  // the program that measured it, whose best time is a round's only sample
  bool verified = false;
  bool baseline = false;
  bool compute_includes_transfer = false;
  bool stands_in = false;  // for all such cases of a backend that could not be asked for its axes
  bool conditions_implied = false;  // by the other fields, since older reports lack them
  Interned<Labels> conditions;
  Interned<Labels> tags;       // beyond those of the whole report
  Interned<std::string> loop;  // the body, if the op is one
  Interned<Labels> lets;
  Count batch, flops;
  Count loads;  // of a step of a latency
  Amounts<std::uint64_t> bytes;
  std::vector<Series> series;
  std::vector<Count> round_ids;  // one for each round, or none, as in older reports
  Text yardstick;                // its kind
  Amounts<double> setup_seconds;
  std::optional<double> bandwidth_gbs, gflops, peak_gbs, percent_of_peak, latency_ns;
  Strings warnings;
  OtherFields peek;
  OtherFields other;  // with an unknown status, the whole result
  // In a failure: the measurement that it outweighed, if any.
  std::vector<Result> kept;

  [[nodiscard]] bool ok() const { return status == Status::ok; }
  [[nodiscard]] bool worth_retrying() const { return was_cut_off() || status == Status::refused; }
  [[nodiscard]] bool was_cut_off() const {
    return status == Status::crashed || status == Status::timeout;
  }
  // Itself, what it keeps, or null.
  [[nodiscard]] const Result* measurement() const {
    return ok() ? this : kept.empty() ? nullptr : kept.data();
  }
  // Such as "crashed: the worker died".
  [[nodiscard]] std::string failure() const {
    return name_of(status) + ": " + reason.value_or("no reason given");
  }
  // Why nothing can be judged by a result that calls itself ok.
  [[nodiscard]] Text flaw() const;
  // As --let takes them.
  [[nodiscard]] Strings let_texts() const;
  [[nodiscard]] std::uint64_t method_number() const { return method.value_or(1); }
  [[nodiscard]] bool on_gpu() const { return ran_on == "gpu"; }
  [[nodiscard]] std::uint64_t steps() const { return count("steps").value_or(1); }
  [[nodiscard]] bool starts_cold() const { return axis("start") == "cold"; }

  [[nodiscard]] Text axis(std::string_view name) const;
  [[nodiscard]] Count count(std::string_view name) const;
  // Whether the id names the axis, so that its value is neither a default nor the backend's choice.
  [[nodiscard]] bool was_asked(const std::string& axis) const;
  // What ran, if it was asked for; a product keeps its factors, as in 4x4.
  [[nodiscard]] std::optional<std::string> as_asked(const std::string& name) const;
  // Those that the table of axes lacks.
  [[nodiscard]] AxisValues foreign_axes() const;

  // Null, or empty, if it was not measured.
  [[nodiscard]] const Series* find(std::string_view name) const;
  [[nodiscard]] const std::vector<Samples>& rounds_of(std::string_view name) const;
  // Nothing if it is zero, too.
  [[nodiscard]] std::optional<double> median_of(std::string_view name) const;
  [[nodiscard]] const Series* timing(Phase phase) const { return find(name_of(phase)); }
  [[nodiscard]] std::optional<double> time(Phase phase) const { return median_of(name_of(phase)); }
  // Compute, or the total where compute cannot be told apart.
  [[nodiscard]] Phase main_phase() const {
    return timing(Phase::compute) != nullptr ? Phase::compute : Phase::total;
  }
  [[nodiscard]] std::size_t rounds() const { return rounds_of(name_of(main_phase())).size(); }
  [[nodiscard]] Count id_of_round(std::size_t round) const {
    return round < round_ids.size() ? round_ids[round] : std::nullopt;
  }
  // A single sample says nothing of its own error.
  [[nodiscard]] bool is_lone() const {
    return rounds() == 1 && rounds_of(name_of(main_phase())).front().size() == 1;
  }
  // Whether its id names no axis but the size and these.
  [[nodiscard]] bool asks_only(const Strings& names) const;
  [[nodiscard]] std::uint64_t bytes_of(Phase phase) const;

  // Works out the medians, intervals and rates from the samples.
  void summarize();
  void fail(Status failure, std::string why);
};

struct System {
  std::string node;
  std::string cpu_model;
  unsigned cpus = 0;
  Strings gpus;
  std::string gpu_nodes;  // the NUMA node of each, where all are known
  std::string json;       // all of it
  bool joined = false;    // from several runs, so it no longer implies a result's conditions

  // The model and the count.
  [[nodiscard]] std::string processor() const;
};

// Long flags without their dashes, and the values of each.
using Flags = std::map<std::string, Strings>;

struct Report {
  bool complete = false;
  Strings command;
  bool merged = false;  // all that it holds came from other files
  Labels tags;          // those that are true of every result
  std::optional<std::uint64_t> seed;
  std::optional<std::string> started;
  std::vector<Flags> sweeps;  // what was asked for, so that --resume needs no other flag
  Strings warnings;
  Strings expected_nodes;
  std::map<std::string, System> systems;
  std::vector<Result> results;
  OtherFields other;

  [[nodiscard]] const System& system_of(const Result& result) const {
    return systems.at(result.system);
  }
  // The GPU's name or the CPU's model and count, whichever did the work.
  [[nodiscard]] std::string hardware_of(const Result& result) const;
  // Of the axes of plugins and of later releases that any result has.
  [[nodiscard]] Strings foreign_axis_names() const;
  // Its own and the report's.
  [[nodiscard]] Result::Text tag_of(const Result& result, const std::string& name) const;
  // Of the tags that only some results have, or that differ among them.
  [[nodiscard]] Strings differing_tag_names() const;
  // Hands the tags that `others` lack, or have otherwise, down to the results.
  void share_only_tags_in(const Labels& others);
  // Without the measurements of a case that also has one by a later method.
  [[nodiscard]] std::vector<const Result*> current_results() const;
};

}  // namespace vbench
