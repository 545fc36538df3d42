#include "analysis/stream.hpp"

#include "plan/flags.hpp"
#include "report/case_id.hpp"
#include "report/declarations.hpp"
#include "report/notes.hpp"

namespace vbench {
namespace {

const Strings stream_ops{"copy", "scale", "add", "triad"};

// What differs from STREAM in any other axis is another benchmark.
bool is_like_stream(const Result& result) {
  return result.time(Phase::compute) && contains(stream_ops, result.op) &&
         result.asks_only({"variant", "pages", "threads", "ranks", "device", "device-kind",
                           "cpu-node", "memory-node", "cores"});
}

StreamRow row_of(const Result& textbook, const Result* own_best) {
  Samples all;
  for (const Samples& round : textbook.timing(Phase::compute)->rounds)
    all.insert(all.end(), round.begin(), round.end());
  const Json details = textbook.imported_from ? passing_field(textbook, "details") : Json();
  const double most = textbook.timing(Phase::compute)->max;
  return {&textbook, own_best, note_number(details, "average_seconds").value_or(mean(all)),
          std::max(most, note_number(details, "most_seconds").value_or(0))};
}

// The results of one kind of run, by op.
struct StreamRun {
  std::map<std::string, const Result*> textbook, own_best;
};

StreamTable table_of(const Report& report, const StreamRun& run) {
  const Result& triad = *run.textbook.at("triad");
  StreamTable table{{}, has_streams_size(triad, cache_bytes_of(report, triad))};
  for (const auto& op : stream_ops) {
    if (!run.textbook.contains(op)) continue;
    table.rows.push_back(
        row_of(*run.textbook.at(op), run.own_best.contains(op) ? run.own_best.at(op) : nullptr));
  }
  return table;
}

}  // namespace

bool asks_for_textbooks(const Report& report) {
  return std::ranges::any_of(report.sweeps, [](const Flags& sweep) {
    return contains(values_of(sweep, "variant"), textbook_variant);
  });
}

double best_megabytes_a_second(const Result& result) {
  return static_cast<double>(result.bytes_of(Phase::compute)) / result.timing(Phase::compute)->min /
         1e6;
}

double cache_bytes_of(const Report& report, const Result& result) {
  const Json system = Json::parse(report.system_of(result).json);
  const Json& parts =
      result.on_gpu() ? note_in(system, "gpus") : note_in(note_in(system, "cpu"), "caches");
  double bytes = 0;
  for (const Json& part : parts)
    bytes = std::max(bytes,
                     note_number(part, result.on_gpu() ? "l2_bytes" : "total_bytes").value_or(0));
  return bytes;
}

bool has_streams_size(const Result& triad, double cache_bytes) {
  return static_cast<double>(triad.bytes_of(Phase::compute)) / 3 >= 4 * cache_bytes;
}

std::vector<StreamTable> stream_tables(const Report& report) {
  ReportDeclarations declarations(report);
  // STREAM has the system's own pages, and is built as the declared variant is.
  const auto likeness = [&](const Result& result) {
    return std::pair(result.was_asked("pages"),
                     result.axis("variant") == declarations.of(result).textbook);
  };
  std::map<std::string, StreamRun> runs;
  for (const Result* result : report.current_results()) {
    if (!is_like_stream(*result)) continue;
    CaseId kind = CaseId::parse(id_without(result->id, {"variant", "pages"}));
    kind.op.clear();
    StreamRun& run = runs[result->system + "|" + kind.text()];
    if (declarations.is_textbook(*result)) {
      const Result*& kept = run.textbook[result->op];
      if (kept == nullptr || likeness(*result) > likeness(*kept)) kept = result;
    }
    if (!result->was_asked("variant") && !result->was_asked("pages"))
      run.own_best[result->op] = result;
  }
  using Place = std::tuple<std::string, bool, std::uint64_t>;
  using Merit = std::tuple<bool, bool, double>;
  std::map<Place, std::pair<Merit, StreamTable>> best;
  for (const auto& [key, run] : runs) {
    if (!run.textbook.contains("triad")) continue;
    const Result& triad = *run.textbook.at("triad");
    StreamTable table = table_of(report, run);
    const Merit merit{table.is_large_enough, declarations.of(triad).reach == Reach::native,
                      best_megabytes_a_second(triad)};
    auto& entry = best[{report.system_of(triad).node, !triad.on_gpu(),
                        triad.on_gpu() ? triad.count("device").value_or(0) : 0}];
    if (merit > entry.first) entry = {merit, std::move(table)};
  }
  std::vector<StreamTable> tables;
  for (auto& [place, entry] : best) tables.push_back(std::move(entry.second));
  return tables;
}

}  // namespace vbench
