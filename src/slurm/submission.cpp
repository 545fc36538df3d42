#include "slurm/submission.hpp"

#include "base/errors.hpp"
#include "base/signals.hpp"
#include "slurm/client.hpp"
#include "slurm/scripts.hpp"

namespace vbench {
namespace {

using Tell = std::function<void(const std::string&)>;

// A job for a node that is down would wait for ever.
void submit_to_nodes(const SweepFolder& folder, const Manifest& manifest, const SlurmJob& job,
                     const std::vector<std::size_t>& indices, const Tell& tell) {
  std::set<std::string> usable;
  for (const NodeInfo& node : query_nodes(option_of(manifest.options, "partition"),
                                          option_of(manifest.options, "nodelist"))) {
    if (node.usable) usable.insert(node.name);
  }
  for (const std::size_t index : indices) {
    const SlurmTask& task = job.tasks[index];
    if (!usable.contains(task.name)) {
      tell(fmt::format("Left out {}, which is down or drained; it will count as absent.",
                       task.name));
      continue;
    }
    Strings words{"--nodelist=" + task.name, "--job-name=" + manifest.queue_name(task.name)};
    if (task.gpus > 0) words.push_back(fmt::format("--gres=gpu:{}", task.gpus));
    words.push_back(folder.script_path(job));
    tell(fmt::format("Submitted job {} for {}.", submit_job(words), task.name));
  }
}

}  // namespace

Strings queued_tasks(const Manifest& manifest) {
  const auto queue = query_queue();
  Strings names;
  for (const SlurmJob& job : manifest.jobs) {
    for (const SlurmTask& task : job.tasks) {
      if (queue.contains(manifest.queue_name(task.name))) names.push_back(task.name);
    }
  }
  return names;
}

void submit_unfinished(const SweepFolder& folder, const Manifest& manifest, const Tell& tell) {
  // The queue is read first: a task that ends after that is still left alone.
  const Strings names = queued_tasks(manifest);
  const std::set<std::string> queued(names.begin(), names.end());
  bool any = false;
  for (const SlurmJob& job : manifest.jobs) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < job.tasks.size(); ++i) {
      if (!queued.contains(job.tasks[i].name) && !folder.is_finished(job.tasks[i]))
        indices.push_back(i);
    }
    if (indices.empty()) continue;
    any = true;
    if (manifest.each_node()) {
      submit_to_nodes(folder, manifest, job, indices, tell);
      continue;
    }
    // On the command line, the name also wins over a user's SBATCH_JOB_NAME.
    const std::string id =
        submit_job({"--array=" + array_option(indices, manifest),
                    "--job-name=" + manifest.queue_name(job.name), folder.script_path(job)});
    tell(fmt::format("Submitted job {}: {} of {}.", id, plural(indices.size(), "task"),
                     folder.script_path(job).filename().string()));
  }
  if (!any)
    tell(queued.empty()
             ? "Nothing to submit: every task has finished."
             : fmt::format("Nothing to submit: {} still queued.", plural(queued.size(), "task")));
}

void wait_for_tasks(const Manifest& manifest,
                    const std::function<void(const Progress&)>& on_progress) {
  std::size_t total = 0;
  for (const SlurmJob& job : manifest.jobs) total += job.tasks.size();
  // Each look is a call to the controller, so they grow rarer; and it may be busy for a while.
  constexpr double longest_pause = 30;
  constexpr int most_failures = 5;
  int failures = 0;
  for (double pause = 0.5;; pause = std::min(longest_pause, pause * 1.1)) {
    try {
      const std::size_t queued = queued_tasks(manifest).size();
      on_progress({total - queued, total, plural(queued, "task") + " queued or running"});
      if (queued == 0) return;
      failures = 0;
    } catch (const UserError&) {
      if (++failures == most_failures) throw;
    }
    sleep_interruptibly(pause);
  }
}

}  // namespace vbench
