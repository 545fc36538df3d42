#include "ab/side.hpp"

#include <sstream>

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "base/json.hpp"
#include "plan/flags.hpp"
#include "report/reading.hpp"
#include "run/catalog.hpp"

namespace vbench {
namespace fs = std::filesystem;

Side::Side(const std::string& flag, const std::string& path)
    : flag_(flag + " " + path), executable_(fs::absolute(path)) {
  if (std::error_code too_long;
      contains(path, '=') && contains(path, '[') && !fs::exists(executable_, too_long)) {
    executable_ = executable_path();
    loop_ = loop::Definition::parse(path);
  } else if (executable_.extension() == ".so") {
    plugin_ = std::exchange(executable_, executable_path());
    Settings settings;
    settings.plugins = {*plugin_};
    backend_ = Catalog(settings).plugin_names().front();
  } else if (fs::is_directory(executable_)) {
    executable_ /= "bin/vbench";
  }
  if (!fs::is_regular_file(executable_) || !on_path(executable_)) {
    throw UserError(
        "{}: name a plugin (.so), a vbench executable, a folder that holds bin/vbench, or a loop",
        flag_);
  }
}

std::string Side::run(Flags flags, const Strings& extra) const {
  if (loop_) {
    flags["loop"] = {loop_->text()};
    flags.erase("op");
    flags["let"] = loop::Definition::parse(loop_->text(), loop::parse_lets(values_of(flags, "let")))
                       .let_texts();
  }
  Strings words{executable_, "run"};
  for (const Strings& more :
       {flag_words(flags), extra, plugin_ ? Strings{"--plugin", *plugin_} : Strings{}}) {
    words.insert(words.end(), more.begin(), more.end());
  }
  // The run ends its own cases at --timeout; this is only for a run that hangs itself.
  const Finished finished = run_to_end({words}, 3 * settings_from(flags).sampling.timeout + 120);
  if (finished.exit_code != exit_ok && finished.exit_code != exit_not_measured &&
      finished.exit_code != exit_wrong) {
    throw UserError("{}: its run ended with code {}: {}", flag_, finished.exit_code,
                    finished.errors);
  }
  return finished.output;
}

Strings Side::planned_ids(const Flags& sweep) const {
  const Json plan = Json::parse(run(sweep, {"--dry-run", "--json"}), nullptr, false);
  if (!plan.is_array()) throw UserError("{}: it gave no plan; is it a vbench?", flag_);
  Strings ids;
  for (const Json& entry : plan) ids.push_back(entry.at("id").get<std::string>());
  return ids;
}

Report Side::measure(const std::string& id, const Flags& settings) const {
  std::istringstream output(run(settings, {"--case", id, "--output", "-", "--quiet"}));
  try {
    Report report = parse_report(output);
    if (report.results.size() != 1)
      throw UserError("{} gave {} results", id, report.results.size());
    return report;
  } catch (const UserError& error) {
    throw UserError("{}: {}", flag_, error.what());
  }
}

}  // namespace vbench
