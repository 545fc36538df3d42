#include "advice/candidates.hpp"

#include <future>
#include <vbench/errors.hpp>

#include "base/errors.hpp"
#include "base/json.hpp"
#include "emit/program.hpp"
#include "plan/expansion.hpp"
#include "plan/flags.hpp"
#include "plan/sweep_file.hpp"
#include "system/limits.hpp"

namespace vbench::advice {
namespace {

Plan plan_of_options(const JobSpec& job, Catalog& catalog) {
  const Strings chosen = chosen_backends({job.flags}, catalog);
  const Flags trip = layered(job.flags, {{"n", {std::to_string(job.n)}},
                                         {"steps", {std::to_string(job.sync_every)}},
                                         {"start", {"cold"}}});
  Strings models;
  std::vector<Flags> sweeps;
  for (Flags option : read_sweep_file(emit::models_folder() / "options.toml")) {
    Strings backends = values_of(option, "backend");
    models.insert(models.end(), backends.begin(), backends.end());
    std::erase_if(backends, [&](const std::string& name) { return !contains(chosen, name); });
    option["backend"] = backends;
    if (!backends.empty()) sweeps.push_back(layered(trip, option));
  }
  if (sweeps.empty())
    throw UserError("no model is left to weigh; give --backend some of {}", join(models));
  Plan plan = make_plan(sweeps, catalog);
  const bool is_named = !contains(values_of(job.flags, "backend"), "all");
  for (CaseSpec& spec : plan) spec.backend_named = is_named;
  return plan;
}

std::optional<std::string> find_device(Option& option, Catalog& catalog) {
  const Json notes = catalog.probe(option.spec.backend);
  if (notes.contains("unavailable")) return notes["unavailable"].get<std::string>();
  const Json devices = notes.value("devices", Json::array());
  const std::uint64_t index = option.spec.count("device").value_or(0);
  if (devices.empty()) return "it sees no GPU";
  if (index >= devices.size())
    return fmt::format("there is no device {}; `vbench list` shows those there are", index);
  option.device_bytes = devices[index].value("memory_bytes", UINT64_MAX);
  return std::nullopt;
}

void make_ready(Option& option, std::uint64_t n, Catalog& catalog) {
  Result& state = option.last_sample;
  if (option.backend->load_error)
    return state.fail(option.backend->load_status, *option.backend->load_error);
  auto lack = option.backend->lack_for(option.spec);
  if (!lack && option.on_gpu()) lack = find_device(option, catalog);
  if (!lack) lack = lack_of_memory(option, n);
  if (lack) return state.fail(Status::skipped, *lack);
  // If this fails, the first sample says why.
  if (option.spec.work.loop) catalog.build_loop(option.spec);
}

}  // namespace

std::vector<Option> candidates_for(const JobSpec& job, Catalog& catalog) {
  constexpr std::uint64_t fewest_steps_of_a_graph = 8;
  std::vector<Option> options;
  for (const CaseSpec& spec : plan_of_options(job, catalog)) {
    const std::string launch = find_axis("launch")->phrase(spec.text("launch").value_or(""));
    if (!launch.empty() && job.sync_every < fewest_steps_of_a_graph) continue;
    options.push_back({launch.empty() ? spec.backend : spec.backend + " with a " + launch, spec,
                       &catalog.describe(spec.backend), options.size()});
  }
  // The compilers would take most of a minute in turn.
  std::vector<std::future<void>> tasks;
  tasks.reserve(options.size());
  for (Option& option : options) {
    tasks.push_back(
        std::async(std::launch::async, make_ready, std::ref(option), job.n, std::ref(catalog)));
  }
  for (auto& task : tasks) task.get();
  return options;
}

std::optional<std::string> lack_of_memory(const Option& option, std::uint64_t n) {
  Case c = resolve(option.spec);
  c.n = n;
  try {
    attach_loop(option.spec, c);
  } catch (const Refused& refusal) {
    return refusal.what();
  }
  const MemoryRoom host = available_memory();
  const bool device_is_smaller = option.device_bytes < host.bytes;
  const std::uint64_t room = std::min(option.device_bytes, host.bytes);
  if (c.held_bytes() <= room) return std::nullopt;
  return fmt::format("the arrays take {}, and {} has {}; choose a smaller --n",
                     format_bytes(static_cast<double>(c.held_bytes())),
                     device_is_smaller ? "the GPU" : "the host",
                     format_bytes(static_cast<double>(room)));
}

}  // namespace vbench::advice
