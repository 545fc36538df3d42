#include "ab/duel.hpp"
#include "base/errors.hpp"
#include "base/signals.hpp"
#include "cli/gate.hpp"
#include "cli/sweep_flags.hpp"
#include "cli/terminal.hpp"

namespace vbench {
namespace {

Exit ab(const Invocation& invocation) {
  if (!invocation.has("baseline") || !invocation.has("candidate"))
    throw UserError("name both sides, with --baseline X --candidate Y");
  const std::string format = gate_format(invocation);
  catch_stop_signals();
  std::vector<Flags> sweeps = sweeps_of(invocation);
  add_plugins(invocation, sweeps, Catalog(settings_from(sweeps.front())));
  ProgressBar bar(!invocation.has("quiet"));
  DuelOptions options{invocation.value("baseline"),
                      invocation.value("candidate"),
                      sweeps,
                      gate_options(invocation),
                      invocation.positive("budget"),
                      invocation.has("fail-fast"),
                      invocation.has("output") ? Path(invocation.value("output"))
                                               : fresh_report_path("ab").replace_extension(),
                      invocation.has("force") ? IfExists::replace : IfExists::refuse,
                      invocation.words,
                      bar.updater()};
  options.gate.paired = true;
  const auto [comparison, measuring] = run_duel(options);
  bar.clear();
  print_comparison(comparison, format);
  if (!invocation.has("quiet"))
    tell("Saved baseline.json and candidate.json in " + options.folder.string());
  if (!comparison.failed() && measuring.code != exit_ok) return measuring;
  if (measuring.code != exit_ok) tell(measuring.reason);
  return exit_of(comparison);
}

}  // namespace

CommandSpec ab_command() {
  std::vector<FlagInfo> flags{
      {"baseline", FlagKind::setting, "X", "",
       "An install's folder, a vbench executable, a plugin or a loop"},
      {"candidate", FlagKind::setting, "Y", "", "Likewise"},
      {"budget", FlagKind::setting, "S", "60", "Stop adding rounds after this long"},
      {"fail-fast", FlagKind::toggle, "", "", "Stop at the first failure"},
      {"output", FlagKind::setting, "DIR", "",
       "For baseline.json and candidate.json; by default a new folder in results/"},
      {"force", FlagKind::toggle, "", "", "Replace the reports in -o DIR"},
      {"quiet", FlagKind::toggle, "", "", "Print only the verdicts"},
      gate_format_flag()};
  std::ranges::copy(gate_flags(), std::back_inserter(flags));
  flags = with_sweep_flags(flags);
  std::ranges::find(flags, std::string("max-time"), &FlagInfo::name)->fallback = "0.1";
  *std::ranges::find(flags, std::string("rounds"), &FlagInfo::name) = {
      "rounds", FlagKind::setting, "N", "3", "At least this many pairs of rounds"};
  return {"ab", "Measure two installs, plugins or loops in paired rounds, then gate", "", flags,
          ab};
}

}  // namespace vbench
