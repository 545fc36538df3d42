#include "base/errors.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "slurm/sweep_folder.hpp"

namespace vbench {
namespace {

int merge(const Invocation& invocation) {
  if (!invocation.has("output")) throw UserError("say where the joined report goes, with -o FILE");
  const Path output = invocation.value("output");
  std::optional<OutputClaim> claim;
  if (output != "-") {
    check_replaceable(output, invocation.has("force"));
    claim.emplace(output);
  }
  const Collected collected = collect_reports(invocation.operands);
  const Report& report = collected.report;
  for (const auto& problem : collected.problems()) tell(problem);
  if (report.systems.empty()) throw UserError("no report could be read, so nothing was written");
  if (claim) {
    save_report(report, output);
    claim->clear_journal();
  } else {
    print_report(report);
  }
  tell(fmt::format("Joined {} from {}{}.", plural(report.results.size(), "result"),
                   plural(report.systems.size(), "system"),
                   report.complete ? "" : "; the result is incomplete"));
  return report.complete ? exit_ok : exit_usage;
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
