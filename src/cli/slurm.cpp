#include <random>
#include <set>

#include "base/errors.hpp"
#include "base/signals.hpp"
#include "cli/sweep_flags.hpp"
#include "cli/terminal.hpp"
#include "plan/expansion.hpp"
#include "render/remarks.hpp"
#include "render/results_view.hpp"
#include "report/reading.hpp"
#include "run/outcome.hpp"
#include "slurm/hostlist.hpp"
#include "slurm/packing.hpp"
#include "slurm/scripts.hpp"
#include "slurm/submission.hpp"

namespace vbench {
namespace {

// These shape the tasks, so they cannot change once a task has been submitted.
const Strings packing_flags{"nodes", "each-node", "cases-per-task", "max-array-size"};

// The manifest keeps these.
std::vector<FlagInfo> cluster_flags() {
  using enum FlagKind;
  return {
      {"partition", setting, "NAME", "", "Slurm's partition"},
      {"account", setting, "NAME", "", "Slurm's account"},
      {"time", setting, "LIMIT", "", "For each task; by default estimated from the plan"},
      {"nodes", setting, "N", "", "For the backends with ranks; by default as few as will do"},
      {"nodelist", setting, "HOSTLIST", "", "Use only these nodes"},
      {"module", repeated, "NAME", "", "Load this module first"},
      {"exclusive", toggle, "", "", "Share no node with other jobs"},
      {"throttle", setting, "N", "", "Run at most this many tasks of an array at once"},
      {"sbatch", repeated, "OPTION", "", "Any further sbatch option, as in --sbatch=--qos=high"},
      {"each-node", toggle, "", "",
       "Run the whole sweep on every node and GPU, for `vbench fleet`"},
      {"cases-per-task", setting, "N", "", "By default as many as take about ten minutes"},
      {"max-array-size", setting, "N", "", "By default the cluster's MaxArraySize"}};
}

std::vector<SlurmJob> pack(const Manifest& manifest, const Plan& plan, Catalog& catalog) {
  const auto option = [&](const char* name) { return option_of(manifest.options, name); };
  const auto count = [&](const char* name) {
    return option(name).empty() ? std::nullopt
                                : std::optional(parse_count(name, option(name), 1, 1'000'000));
  };
  const Settings settings = settings_from(manifest.sweeps.front());
  if (manifest.each_node()) {
    auto nodes = query_nodes(option("partition"), option("nodelist"));
    for (const auto& name : expand_hostlist(option("nodelist"))) {
      if (std::ranges::find(nodes, name, &NodeInfo::name) == nodes.end())
        nodes.push_back({name});  // to be reported as absent
    }
    return pack_each_node(plan, settings, nodes);
  }
  PackingOptions options{{}, count("nodes"), std::nullopt, count("cases-per-task")};
  if (!option("time").empty()) options.time_limit = parse_time_limit(option("time"));
  try {
    options.array_limit = query_array_limit();
    options.nodes = query_nodes(option("partition"), option("nodelist"));
  } catch (const UserError& error) {
    tell(fmt::format("Planning without Slurm's own limits: {}", error.what()));
  }
  options.array_limit = count("max-array-size").value_or(options.array_limit);
  if (options.array_limit == 0)
    throw UserError(
        "this cluster allows no job arrays (MaxArraySize=0); use the scripts in scripts/slurm/");
  return pack_arrays(plan, settings, catalog, options);
}

Manifest requested_manifest(const Invocation& invocation, const std::optional<Manifest>& earlier) {
  Manifest manifest = earlier.value_or(
      Manifest{fmt::format("{:06x}", std::random_device()() >> 8U), invocation.words, {}, {}, {}});
  for (const FlagInfo& flag : cluster_flags()) {
    if (invocation.has(flag.name)) manifest.options[flag.name] = invocation.values(flag.name);
  }
  if (invocation.has("throttle"))
    manifest.options["throttle"] = {std::to_string(invocation.count("throttle", 1))};
  if (invocation.has("time")) parse_time_limit(invocation.value("time"));
  manifest.sweeps = sweeps_of(invocation, manifest.sweeps);
  for (Flags& sweep : manifest.sweeps) {
    sweep = without_local(sweep);
    if (manifest.each_node()) sweep.try_emplace("device", Strings{"all"});
  }
  return manifest;
}

bool has_started(const SweepFolder& folder, const Manifest& manifest) {
  const Path reports = folder.path() / "reports";
  return (std::filesystem::exists(reports) && !std::filesystem::is_empty(reports)) ||
         (slurm_installed() && !queued_tasks(manifest).empty());
}

void check_unchanged(const SweepFolder& folder, const Manifest& earlier, const Manifest& now) {
  const bool same = earlier.sweeps == now.sweeps &&
                    std::ranges::all_of(packing_flags, [&](const std::string& name) {
                      return option_of(earlier.options, name) == option_of(now.options, name);
                    });
  if (!same)
    throw UserError(
        "{} holds another sweep that has already started; leave out the sweep's flags to go on "
        "with it, or choose another --dir",
        folder.path().string());
}

// So that a thousand tasks do not each compile, and a node needs no compiler.
Exit build_loops(const Plan& plan, Catalog& catalog) {
  std::set<Strings> built;
  for (const CaseSpec& spec : plan) {
    const BackendInfo& backend = catalog.describe(spec.backend);
    if (!spec.work.loop || spec.work.loop->is_shipped || backend.load_error ||
        backend.lack_for(spec))
      continue;
    const Strings kind{spec.backend, spec.work.name(), std::string(info(spec.type).name),
                       *spec.text("variant"), *spec.text("math")};
    if (!built.insert(kind).second) continue;
    if (built.size() == 1) tell("Building the loops.");
    const auto failure = catalog.build_loop(spec);
    if (failure && spec.backend_named)
      return {exit_not_measured, fmt::format("{} cannot be built here: {}", spec.id, *failure)};
    if (failure) tell(fmt::format("{} is left for the nodes to build: {}", spec.id, *failure));
  }
  return {};
}

std::string overview(const SweepFolder& folder, const Manifest& manifest) {
  Table table{{{"script"},
               {"tasks", true},
               {"nodes", true},
               {"ranks", true},
               {"CPUs a rank", true},
               {"GPUs", true},
               {"memory", true}}};
  const auto or_all = [](std::uint64_t count, const char* unit = "") {
    return count == 0 ? "all" : std::to_string(count) + unit;
  };
  for (const SlurmJob& job : manifest.jobs) {
    const Resources& needs = job.resources;
    table.rows.push_back(
        {{folder.script_path(job).filename(), std::to_string(job.tasks.size()),
          std::to_string(needs.nodes), or_all(needs.tasks), or_all(needs.cpus_per_task),
          manifest.each_node() ? "all" : std::to_string(needs.gpus),
          or_all(needs.megabytes, " MiB")}});
  }
  Document document = new_document();
  document.heading(folder.path());
  document.table(table);
  return document.text();
}

void check_owns_report(const SweepFolder& folder, const Manifest& manifest) {
  const Path path = folder.merged_path();
  if (!report_exists(path)) return;
  try {
    if (read_report(path).command != manifest.command)
      throw UserError("{} is not this sweep's report", path.string());
  } catch (const UserError& error) {
    throw UserError("{}. --wait would replace it; move it away, or choose another --dir",
                    error.what());
  }
}

Exit wait_and_merge(const SweepFolder& folder, const Manifest& manifest, const Plan& plan,
                    bool may_skip) {
  ProgressBar bar(true);
  std::optional<std::size_t> told;
  wait_for_tasks(manifest, [&](const Progress& progress) {
    bar.update(progress);
    if (!bar.visible() && std::exchange(told, progress.done) != progress.done)
      tell(fmt::format("{} of {} have left the queue.", progress.done,
                       plural(progress.total, "task")));
  });
  bar.clear();
  const Path merged = folder.merged_path();
  const OutputClaim claim(merged, IfExists::go_on);
  check_owns_report(folder, manifest);
  Collected collected = collect_reports({folder.path()}, Tagged::pooled);
  collected.report.merged = true;
  claim.save_without_loss(collected.report, "move it away, then wait again");
  Document document = new_document();
  constexpr std::size_t most_rows = 200;
  if (collected.report.results.size() <= most_rows) {
    show_results(collected.report, document);
  } else {
    document.bullets(describe_failures(collected.report, false));
  }
  document.bullets(collected.problems());
  document.paragraph(fmt::format(
      "Saved {} in {}", plural(collected.report.results.size(), "result"), merged.string()));
  if (!collected.report.complete)
    document.commands(
        {shell_command({"vbench", "slurm", "--dir", folder.path(), "--submit", "--wait"})});
  if (manifest.each_node()) document.commands({shell_command({"vbench", "fleet", folder.path()})});
  print(document.text());
  return exit_of(collected.report, plan, may_skip);
}

Exit slurm(const Invocation& invocation) {
  if (invocation.value("dir").empty())
    throw UserError("name the sweep's folder with --dir DIR; the nodes must see it too");
  catch_stop_signals();
  const SweepFolder folder(invocation.value("dir"));
  std::optional<OutputClaim> claim;  // two at once would submit each task twice
  if (!invocation.has("dry-run")) claim.emplace(folder.manifest_path(), IfExists::go_on);
  const auto earlier = folder.read_manifest();
  Manifest manifest = requested_manifest(invocation, earlier);
  Catalog catalog(settings_from(manifest.sweeps.front()), true);
  const Plan plan = plan_with_plugins(invocation, manifest.sweeps, catalog);
  if (invocation.has("wait")) check_owns_report(folder, manifest);
  for (const CaseSpec& spec : plan) {
    if (const auto& error = catalog.describe(spec.backend).load_error;
        error && spec.backend_named) {
      return {exit_not_measured,
              fmt::format("{} cannot be planned here: {}", spec.backend, *error)};
    }
  }
  if (earlier && has_started(folder, *earlier)) {
    check_unchanged(folder, *earlier, manifest);
  } else {
    manifest.jobs = pack(manifest, plan, catalog);
  }
  if (claim) {
    for (const SlurmJob& old : earlier ? earlier->jobs : std::vector<SlurmJob>{}) {
      if (std::ranges::find(manifest.jobs, old.name, &SlurmJob::name) == manifest.jobs.end())
        std::filesystem::remove(folder.script_path(old));
    }
    write_scripts(folder, manifest);
    folder.write_manifest(manifest);
  }
  print(overview(folder, manifest));
  if (!claim) return {};
  if (Exit exit = build_loops(plan, catalog); exit.code != exit_ok) return exit;
  if (invocation.has("submit"))
    submit_unfinished(folder, manifest, [](const std::string& news) { print(news + '\n'); });
  claim.reset();
  if (invocation.has("wait"))
    return wait_and_merge(folder, manifest, plan, may_all_skip(invocation, manifest.sweeps));
  print(fmt::format("Next: {}\n", shell_command({"vbench", "slurm", "--dir", folder.path()}) +
                                      (invocation.has("submit") ? " --wait" : " --submit --wait")));
  return {};
}

}  // namespace

CommandSpec slurm_command() {
  using enum FlagKind;
  std::vector<FlagInfo> flags{
      {"dir", setting, "DIR", "", "For the scripts, logs and reports; the nodes must see it"},
      {"submit", toggle, "", "", "Submit what is neither finished nor queued"},
      {"wait", toggle, "", "", "Follow the tasks, then merge into DIR/report.json"},
      {"dry-run", toggle, "", "", "Print the jobs and write nothing"}};
  std::ranges::copy(cluster_flags(), std::back_inserter(flags));
  return {"slurm", "Write a sweep as Slurm job arrays, submit it and merge its reports", "",
          with_sweep_flags(flags), slurm};
}

}  // namespace vbench
