#include "import/conversion.hpp"

#include <bit>
#include <cmath>
#include <vbench/description.hpp>

#include "base/errors.hpp"
#include "base/json.hpp"
#include "base/scramble.hpp"
#include "report/case_id.hpp"

namespace vbench {

namespace embedded {
extern const std::string_view imported_models;
}

namespace {

struct OpTraffic {
  unsigned arrays;
  unsigned flops;
};
const std::map<std::string, OpTraffic> traffic_by_op{{"copy", {2, 0}}, {"scale", {2, 1}},
                                                     {"add", {3, 1}},  {"triad", {3, 2}},
                                                     {"dot", {2, 2}},  {"nstream", {4, 3}}};

struct ImportedModel {
  std::string backend;
  Result::Text ran_on;
};

// Its first word, in the letters that an id may have.
std::string model_word(const ForeignRun& run) {
  if (!run.is_babelstream)
    return run.ranks ? (run.threads ? "ranks-and-threads" : "ranks")
                     : (run.threads ? "threads" : "one-thread");
  const std::string model = lower(run.model);
  return model.substr(0, model.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-"));
}

ImportedModel model_of(const ForeignRun& run, const ImportHints& hints) {
  const bool is_told = !hints.backend.empty();
  const std::string word = is_told ? hints.backend : model_word(run);
  if (word.empty())
    throw UserError("line {}: this output names no programming model; say which with --backend",
                    run.line);
  for (const auto& line : split(embedded::imported_models, '\n')) {
    const Strings words = split(line, ' ');
    if (words[0] != "#" && words[is_told ? 1 : 0] == word)
      return {words[1], words.size() > 2 ? Result::Text(words[2]) : std::nullopt};
  }
  return {word, std::nullopt};
}

// The roundest count that has this size: a power of two, or else the one with the most zeros.
std::uint64_t count_in(Rounded bytes, std::uint64_t element_bytes, std::size_t line) {
  constexpr double most_error = 0.01;
  if (!(bytes.error <= most_error * bytes.value))
    throw UserError(
        "line {}: the array's size is rounded too much to tell its length; give it with --n", line);
  const double count = std::min(1e18, bytes.value / static_cast<double>(element_bytes));
  const auto is_possible = [&](double guess) {
    return std::abs(guess - count) <= bytes.error / static_cast<double>(element_bytes);
  };
  double guess = std::exp2(std::round(std::log2(count)));
  for (double step = 1e18; !is_possible(guess) && step >= 1; step /= 10)
    guess = std::round(count / step) * step;
  return static_cast<std::uint64_t>(guess);
}

// The rate has more digits than the time, which must agree with it.
double best_seconds(const ForeignRow& row, double bytes) {
  constexpr double allowance = 0.012;
  const Rounded& printed = row.least_seconds;
  if (!row.bytes_a_second) {
    if (printed.error <= allowance * printed.value) return printed.value;
    throw UserError(
        "line {}: the rate overflowed its field, and the time has too few digits to stand in; run "
        "larger arrays",
        row.line);
  }
  const double seconds = bytes / *row.bytes_a_second;
  if (std::abs(seconds - printed.value) <= printed.error + allowance * printed.value)
    return seconds;
  throw UserError(
      "line {}: {} at this rate take {}, but the best time is {}; check the array's size and the "
      "rate's unit",
      row.line, format_bytes(bytes), format_seconds(seconds), format_seconds(printed.value));
}

void check_whole(const ForeignRun& run) {
  if (!run.doubt.empty()) throw UserError("{}", run.doubt);
  if (run.has_table && run.rows.empty() && run.failure.empty())
    throw UserError("line {}: this run's table has no row; include the whole output", run.line);
  if (!run.n && !run.array_bytes) {
    throw UserError(
        "line {}: no array size stands before this table; include the whole output, or give it "
        "with --n; {}",
        run.line, mixed_lines_remedy);
  }
  if (!run.failure.empty()) return;
  if (run.rows.empty())
    throw UserError("line {}: this run has no table of times; include the whole output; {}",
                    run.line, mixed_lines_remedy);
  if (!run.is_babelstream && !run.says_it_validates) {
    throw UserError(
        "line {}: this run ends before it says whether its solution validates; include the whole "
        "output",
        run.line);
  }
}

Result common_part(const ForeignRun& run, const ImportHints& hints) {
  const std::uint64_t element_bytes = run.element_bytes.value_or(sizeof(double));
  if (element_bytes != sizeof(double) && element_bytes != sizeof(float))
    throw UserError(
        "line {}: elements of {} bytes are no type of vbench's; run it in double or float",
        run.line, element_bytes);
  const ImportedModel model = model_of(run, hints);
  Result result;
  result.backend = model.backend;
  result.ran_on = model.ran_on;
  if (!run.device.empty()) result.device_name = run.device;
  result.imported_from = trim((run.is_babelstream ? "BabelStream " : "STREAM ") + run.version);
  result.type = element_bytes == sizeof(double) ? "f64" : "f32";
  result.n = run.n ? *run.n : count_in(*run.array_bytes, element_bytes, run.line);
  if (result.n < size_axis().least || result.n > size_axis().most)
    throw UserError("line {}: {} is no size of an array; include the output unchanged", run.line,
                    result.n);
  result.axes["variant"] = usual_gains::tuning().from;
  if (const auto threads = run.threads ? run.threads : hints.threads)
    result.axes["threads"] = std::to_string(*threads);
  if (run.ranks) result.axes["ranks"] = std::to_string(*run.ranks);
  return result;
}

// Tells runs with one best time apart. A log imported twice must count once, in any release, so
// this formula stays.
std::uint32_t round_id_of(const ForeignRow& row) {
  const auto bits = [](std::optional<double> time) {
    return std::bit_cast<std::uint64_t>(time.value_or(0));
  };
  return static_cast<std::uint32_t>(
      scramble(scramble(bits(row.average_seconds)) + bits(row.most_seconds)));
}

void add_times(const ForeignRow& row, Result& result) {
  const OpTraffic& traffic = traffic_by_op.at(row.op);
  const std::uint64_t bytes =
      traffic.arrays * result.n * (result.type == "f64" ? sizeof(double) : sizeof(float));
  result.bytes = {{"upload", 0}, {"compute", bytes}, {"download", 0}};
  result.flops = traffic.flops * result.n;
  result.verified = true;
  result.clock = "host";
  result.batch = 1;
  result.series = {{phase_names[static_cast<std::size_t>(Phase::compute)],
                    time_unit,
                    {{best_seconds(row, static_cast<double>(bytes))}}}};
  result.round_ids = {round_id_of(row)};
  result.other = dump({{"details",
                        {{"average_seconds", or_null(row.average_seconds)},
                         {"most_seconds", or_null(row.most_seconds)}}}});
  result.summarize();
}

}  // namespace

std::vector<Result> results_of(ForeignRun run, const ImportHints& hints) {
  if (!run.n) run.n = hints.n;
  check_whole(run);
  // Newer BabelStreams print no table after a failure.
  if (run.rows.empty()) run.rows.push_back({run.line, "triad", {}, {}, {}, {}});
  std::vector<Result> results;
  for (const ForeignRow& row : run.rows) {
    Result result = common_part(run, hints);
    result.op = row.op;
    CaseId id{result.backend, result.op, result.type, {result.axes.begin(), result.axes.end()}};
    id.axes[size_axis().name] = std::to_string(result.n);
    result.id = id.text();
    if (run.failure.empty()) {
      add_times(row, result);
    } else {
      result.fail(Status::wrong, fmt::format("{} said: {}", *result.imported_from, run.failure));
    }
    results.push_back(std::move(result));
  }
  return results;
}

}  // namespace vbench
