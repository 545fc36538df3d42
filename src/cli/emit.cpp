#include "base/json.hpp"
#include "cli/job_flags.hpp"
#include "cli/terminal.hpp"
#include "emit/program.hpp"
#include "report/output.hpp"

namespace vbench {
namespace {

// A file that is there may hold the user's own port by now.
void save_program(const emit::Program& program, const Path& folder, bool force) {
  constexpr std::uintmax_t most_bytes = 100'000'000;
  if (std::filesystem::exists(folder) && !std::filesystem::is_directory(folder))
    throw UserError("{} is not a folder; choose another -o", folder.string());
  std::vector<std::pair<OutputClaim, std::string_view>> claims;
  for (const auto& [name, text] : program.files) {
    const Path path = folder / name;
    if (std::filesystem::is_regular_file(path) && read_file(path, most_bytes) == text) continue;
    claims.emplace_back(OutputClaim(path, force ? IfExists::replace : IfExists::refuse), text);
  }
  for (const auto& [claim, text] : claims) claim.save(text);
}

Exit emit_program(const Invocation& invocation) {
  const JobSpec job = job_of(invocation);
  const emit::Program program = emit::program_for(job, lower(invocation.value("backend")));
  const Path folder = invocation.value("output");
  if (folder.empty() || folder == "-")
    throw UserError("say which folder the program goes into, with -o DIR");
  save_program(program, folder, invocation.has("force"));
  Strings names;
  for (const auto& [name, text] : program.files) names.push_back(name);
  const std::string command = shell_command({"sh", folder / "run.sh"});
  for (const auto& warning : program.warnings) tell("Warning: " + warning);
  if (invocation.has("json")) {
    print(dump({{"folder", folder.string()}, {"files", names}, {"command", command}}) + '\n');
    return {};
  }
  Document document = new_document();
  document.paragraph(
      fmt::format("Wrote {} in {}. To build and run it:", join(names), folder.string()));
  document.commands({command});
  print(document.text());
  return {};
}

}  // namespace

CommandSpec emit_command() {
  return {
      "emit", "Write a job as a standalone program in one programming model", "",
      with_job_flags(
          {{"backend", FlagKind::setting, "NAME", "", "The model: the name of a built-in backend"},
           {"transfer", FlagKind::axis, "NAME", "",
            "How the data travels; by default as `advise` has it"},
           *find_flag("launch"),
           {"output", FlagKind::setting, "DIR", "", "The program's folder"},
           {"force", FlagKind::toggle, "", "", "Replace files of the same names there"},
           {"json", FlagKind::toggle, "", "", "Print the files and the command as JSON"}}),
      emit_program};
}

}  // namespace vbench
