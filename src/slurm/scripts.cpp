#include "slurm/scripts.hpp"

#include <numeric>

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "plan/flags.hpp"
#include "plan/sweep_file.hpp"

namespace vbench {
namespace {

// sbatch splits #SBATCH lines itself, and knows double quotes and backslashes.
std::string sbatch_quote(const std::string& value) {
  if (printable(value) != value)
    throw UserError(
        "'{}' holds a line break or control character, which no #SBATCH line can; leave it out",
        value);
  return shell_quote(value) == value
             ? value
             : fmt::format("\"{}\"", replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\""));
}

Strings raw_directives(const Flags& options) {
  Strings lines;
  if (!options.contains("sbatch")) return lines;
  for (const auto& raw : options.at("sbatch")) {
    const std::string option = trim(raw);
    const std::size_t end = std::min(option.find_first_of("= "), option.size());
    const std::string name = option.substr(0, end);
    if (!name.starts_with('-') || shell_quote(name) != name)
      throw UserError("--sbatch: '{}' is not an option; write it like --sbatch=--qos=high", raw);
    if (name == "--array" || name == "--job-name" || name.starts_with("-a") ||
        name.starts_with("-J")) {
      throw UserError("--sbatch: vbench sets {} itself, to keep track of its tasks; leave it out",
                      name);
    }
    lines.push_back(end == option.size()
                        ? name
                        : name + option[end] + sbatch_quote(trim(option.substr(end + 1))));
  }
  return lines;
}

Strings directives(const SweepFolder& folder, const Manifest& manifest, const SlurmJob& job) {
  const Resources& needs = job.resources;
  Strings lines;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty() && (value != "0" || name == "mem" || name == "array" || name == "time"))
      lines.push_back(fmt::format("--{}={}", name, sbatch_quote(value)));
  };
  add("job-name", manifest.queue_name(job.name));
  if (!manifest.each_node()) {
    std::vector<std::size_t> all(job.tasks.size());
    std::iota(all.begin(), all.end(), 0);
    add("array", array_option(all, manifest));
    add("nodelist", option_of(manifest.options, "nodelist"));
  }
  add("nodes", std::to_string(needs.nodes));
  add("ntasks", std::to_string(needs.tasks));
  if (needs.nodes > 1 && needs.tasks % needs.nodes == 0)
    add("ntasks-per-node", std::to_string(needs.tasks / needs.nodes));
  add("cpus-per-task", std::to_string(needs.cpus_per_task));
  if (needs.gpus > 0) add("gres", fmt::format("gpu:{}", needs.gpus));
  const Strings raw = raw_directives(manifest.options);
  // Slurm rejects two ways of asking for memory.
  if (std::ranges::none_of(raw, [](const std::string& line) {
        return line.starts_with("--mem=") || line.starts_with("--mem-per");
      })) {
    add("mem", needs.megabytes > 0 ? fmt::format("{}M", needs.megabytes) : "0");
  }
  if (needs.whole_nodes || option_of(manifest.options, "exclusive") == "true")
    lines.emplace_back("--exclusive");
  add("time", manifest.options.contains("time") ? option_of(manifest.options, "time")
                                                : std::to_string(job.minutes));
  add("partition", option_of(manifest.options, "partition"));
  add("account", option_of(manifest.options, "account"));
  add("output", replace_all((folder.path() / "logs").string(), "%", "%%") +
                    (manifest.each_node() ? "/%N.log" : "/" + job.name + "-%a.log"));
  add("open-mode", "append");
  lines.insert(lines.end(), raw.begin(), raw.end());
  return lines;
}

std::string script_of(const SweepFolder& folder, const Manifest& manifest, const SlurmJob& job) {
  const Strings modules =
      manifest.options.contains("module") ? manifest.options.at("module") : Strings{};
  // `module` is a shell function that a login shell defines.
  std::string text = fmt::format(
      "#!/bin/bash{}\n# Written by `vbench slurm`. A task that is run again keeps its finished "
      "cases.\n",
      modules.empty() ? "" : " -l");
  for (const auto& line : directives(folder, manifest, job)) text += "#SBATCH " + line + '\n';
  text += "set -e\n";
  for (const auto& names : modules)
    text += "module load " + shell_command(split(names, ',')) + '\n';
  text += "cd " + shell_quote(folder.path()) + '\n';
  text += manifest.each_node() ? "task=$SLURMD_NODENAME\n"
                               : fmt::format("task={}-$SLURM_ARRAY_TASK_ID\n", job.name);
  return text + fmt::format(
                    "exec {} run --config \"tasks/{}.toml\" \\\n  --output \"reports/$task.json\" "
                    "--resume --any-system\n",
                    shell_quote(executable_path()), manifest.each_node() ? job.name : "$task");
}

// Thousands of these are written at once, and each can be written again from the manifest.
void write_if_changed(const Path& path, const std::string& text) {
  if (read_kernel_file(path) != trim(text)) replace_file(path, text);
}

}  // namespace

std::string option_of(const Flags& options, const std::string& name) {
  const auto found = options.find(name);
  return found == options.end() || found->second.empty() ? "" : found->second.back();
}

std::string array_option(const std::vector<std::size_t>& indices, const Manifest& manifest) {
  const std::string throttle = option_of(manifest.options, "throttle");
  return format_ranges({indices.begin(), indices.end()}) + (throttle.empty() ? "" : "%" + throttle);
}

void write_scripts(const SweepFolder& folder, const Manifest& manifest) {
  if (contains(folder.path().string(), '\\'))
    throw UserError("--dir: Slurm cannot write logs to a path with a backslash; choose another");
  Flags settings = settings_for_cases(manifest.sweeps);
  settings["skip-unavailable"] = {"true"};  // `--wait` judges the skips, knowing what was named
  for (const SlurmJob& job : manifest.jobs) {
    replace_file(folder.script_path(job), script_of(folder, manifest, job));
    if (manifest.each_node())
      write_if_changed(folder.path() / "tasks" / (job.name + ".toml"),
                       format_sweep_file(manifest.sweeps));
    for (const SlurmTask& task : job.tasks) {
      settings["case"] = task.cases;
      if (!task.cases.empty())
        write_if_changed(folder.path() / "tasks" / (task.name + ".toml"),
                         format_sweep_file({settings}));
    }
  }
  create_parent_folders(folder.path() / "logs" / "any");
}

}  // namespace vbench
