#include "cli/job_flags.hpp"

#include "cli/sweep_flags.hpp"

namespace vbench {
namespace {

const Strings flags_of_job{"loop",      "op",      "let",  "type", "n",
                           "intensity", "pattern", "math", "steps"};

}  // namespace

std::vector<FlagInfo> with_job_flags(const std::vector<FlagInfo>& own) {
  std::vector<FlagInfo> flags = some_run_flags(flags_of_job);
  std::ranges::find(flags, std::string("op"), &FlagInfo::name)->fallback = "";
  flags.back() = {"steps", FlagKind::axis, "K", "1", "Steps in all"};
  flags.push_back({"sync-every", FlagKind::setting, "M", "",
                   "The data goes back to the host every M steps; by default after the last"});
  std::ranges::copy(some_run_flags({"threads", "ranks", "device"}), std::back_inserter(flags));
  flags.insert(flags.end(), own.begin(), own.end());
  return flags;
}

JobSpec job_of(const Invocation& invocation) {
  Flags flags = invocation.flags;
  flags.erase("sync-every");
  return job_from(flags, invocation.has("sync-every")
                             ? std::optional(invocation.value("sync-every"))
                             : std::nullopt);
}

Strings job_words(const JobSpec& job) {
  Strings words;
  for (const auto& name : flags_of_job) {
    if (job.flags.contains(name))
      std::ranges::move(flag_words({{name, job.flags.at(name)}}), std::back_inserter(words));
  }
  if (job.schedule().trips() > 1)
    words.insert(words.end(), {"--sync-every", std::to_string(job.sync_every)});
  return words;
}

}  // namespace vbench
