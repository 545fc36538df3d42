#include <set>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "report/reading.hpp"
#include "slurm/sweep_folder.hpp"

namespace vbench {
namespace {

// The output is no input, so that a failure that was mended since does not come back. But if it is
// no earlier merge, it is the only copy of its rounds. True if it had to be kept.
bool keep_unless_merged(const Path& output, Report& report) {
  Report old = read_report(output);
  if (old.merged) return false;
  std::set<std::pair<std::string, std::string>> known;
  for (const Result& result : report.results) known.emplace(result.system, result.id);
  for (Result& result : std::exchange(old.results, {})) {
    if (!known.contains({result.system, result.id})) {
      old.results.push_back(std::move(result));
    } else if (result.measurement() != nullptr) {
      old.results.push_back(*result.measurement());
    }
  }
  const bool is_only_input = report.systems.empty();
  Merger merger(std::move(old), Tagged::pooled);
  if (!is_only_input) merger.add(std::move(report));
  report = std::move(merger.report());
  return true;
}

Exit merge(const Invocation& invocation) {
  if (!invocation.has("output")) throw UserError("say where the joined report goes, with -o FILE");
  const Path output = invocation.value("output");
  std::optional<OutputClaim> claim;
  if (output != "-")
    claim.emplace(output, invocation.has("force") ? IfExists::replace : IfExists::refuse);
  Collected collected = collect_reports(invocation.operands, Tagged::pooled, claim ? output : "");
  Report& report = collected.report;
  for (const auto& problem : collected.problems()) tell(problem);
  const bool reads_output = std::ranges::any_of(invocation.operands, is_same_file_as(output)) ||
                            (collected.left_out_output && keep_unless_merged(output, report));
  report.merged = claim && !reads_output;
  report.complete = report.complete && collected.problems().empty();
  if (report.systems.empty()) throw UserError("no report could be read, so nothing was written");
  if (!claim) {
    print_report(report);
  } else if (collected.unreadable.empty()) {
    claim->save(report);
  } else {
    claim->save_without_loss(report, "mend what cannot be read, or choose another -o");
  }
  for (const auto& warning : report.warnings) tell("warning: " + warning);
  tell(fmt::format("Joined {} from {}.", plural(report.results.size(), "result"),
                   plural(report.systems.size(), "system")));
  if (report.complete) return {};
  return {exit_usage, "the joined report is incomplete; finish or mend the reports named above"};
}

}  // namespace

CommandSpec merge_command() {
  return {"merge",
          "Join reports into one",
          "FILE_OR_DIR...",
          {{"output", FlagKind::setting, "FILE", "", "The joined report; - is standard output"},
           *find_flag("force")},
          merge};
}

}  // namespace vbench
