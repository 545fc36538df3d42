#include "worker/measurement.hpp"

#include <fmt/format.h>

#include "stats/stopping_rule.hpp"
#include "system/limits.hpp"
#include "system/snapshot.hpp"
#include "worker/crowding.hpp"
#include "worker/loop_verifier.hpp"
#include "worker/placement.hpp"
#include "worker/sampler.hpp"
#include "worker/services.hpp"

namespace vbench {
namespace {

std::uint64_t own_memory(const std::string& kind) {
  return kernel_bytes("/proc/self/status", kind);
}

// What backends hold beyond what the process needed before its first case.
std::uint64_t reusable_memory() {
  const std::uint64_t now = own_memory("RssAnon") + own_memory("RssShmem");
  static const std::uint64_t at_start = now;
  return std::max(now, at_start) - at_start;
}

// One rank's refusal must stop all of them.
bool prepare_together(Plugin& plugin, Team& team, const Case& c, std::uint64_t reusable,
                      Result& result) {
  std::string refusal = memory_shortage(plugin.host_bytes(c), reusable, team);
  std::string lack;
  if (refusal.empty()) {
    try {
      result.setup_seconds = {{"prepare", host_seconds([&] { plugin.prepare(c); })}};
    } catch (const Refused& error) {
      refusal = *error.what() != '\0' ? error.what() : "the backend gave no reason";
    } catch (const Skipped& error) {
      lack = *error.what() != '\0' ? error.what() : "the backend gave no reason";
    }
  }
  if (lack = team.first_text(lack); !lack.empty()) result.fail(Status::skipped, lack);
  if (refusal = team.first_text(refusal); !refusal.empty()) result.fail(Status::refused, refusal);
  return result.ok();
}

template <class Field>
Series series_of(std::string_view name, std::string_view unit, const std::vector<Pass>& passes,
                 Field field) {
  Samples kept = thinned(column(passes, field), max_kept_samples);
  // Digits past a picosecond are noise that would double the file.
  for (double& value : kept) value = std::round(value * 1e12) / 1e12;
  return {lasting(name), lasting(unit), {std::move(kept)}};
}

void record_series(const Sampled& sampled, const Execution& execution, const Yardstick* yardstick,
                   std::optional<double> start, Result& result) {
  const auto keep = [&](std::string_view name, std::string_view unit, auto field) {
    result.series.push_back(series_of(name, unit, sampled.passes, field));
  };
  keep("total", time_unit, [&](const Pass& pass) { return start.value_or(0) + pass.total; });
  if (start) keep(start_series, time_unit, [&](const Pass& /*pass*/) { return *start; });
  if (const auto& warm = sampled.warm_passes; !warm.empty()) {
    result.series.push_back(series_of(warm_total_series, time_unit, warm, &Pass::total));
    result.series.push_back(series_of(warm_transfer_series, time_unit, warm, &Pass::moving));
    result.series.push_back(series_of(warm_step_series, time_unit, warm, &Pass::step));
  }
  if (yardstick != nullptr && execution.on_gpu == 0) {
    result.yardstick = yardstick->name();
    keep(yardstick_series, time_unit, &Pass::yardstick);
  }
  if (execution.phases == VBENCH_OVERLAPPED) return;
  keep("upload", time_unit, [](const Pass& pass) { return pass.upload.claimed; });
  keep("compute", time_unit, &Pass::step);
  keep("download", time_unit, [](const Pass& pass) { return pass.download.claimed; });
  keep("transfer", time_unit,
       [](const Pass& pass) { return pass.upload.claimed + pass.download.claimed; });
}

void record_work(const Case& c, const Sampled& sampled, const Execution& execution,
                 Result& result) {
  const auto moved = [&](Reading Pass::*phase, std::uint64_t bytes) {
    const auto took_time = [&](const Pass& pass) { return (pass.*phase).claimed > 0; };
    return execution.phases == VBENCH_OVERLAPPED || std::ranges::any_of(sampled.passes, took_time)
               ? bytes
               : 0;
  };
  result.bytes = {{"upload", moved(&Pass::upload, c.input_bytes())},
                  {"compute", c.moved_bytes()},
                  {"download", moved(&Pass::download, c.output_bytes())}};
  result.flops = c.flops();
}

void record_execution(const CaseSpec& spec, const Placement& placement, const Execution& execution,
                      Result& result) {
  const Case& c = placement.c;
  const bool on_gpu = execution.on_gpu != 0;
  // Over several ranks, method 1 took the slowest rank's own time for a step's.
  result.method = std::max<std::uint64_t>(1, execution.method) + (c.ranks > 1 ? 1 : 0);
  result.ran_on = on_gpu ? "gpu" : "cpu";
  result.clock = execution.device_clock != 0 ? "device" : "host";
  result.compute_includes_transfer = execution.phases == VBENCH_COMPUTE_MOVES_DATA;
  if (execution.block_x > 0) {
    result.axes["block"] = execution.block_y > 1
                               ? fmt::format("{}x{}", execution.block_x, execution.block_y)
                               : std::to_string(execution.block_x);
  } else if (result.axis("block") == "auto") {
    result.axes.erase("block");
  }
  if (execution.grid > 0) result.axes["grid"] = std::to_string(execution.grid);
  if (spec.reads("threads") && execution.threads > 0 && execution.threads != c.threads) {
    result.warnings.push_back(fmt::format("{} were asked for, but {} ran; check OMP_THREAD_LIMIT",
                                          plural(c.threads, "thread"), execution.threads));
    result.axes["threads"] = std::to_string(execution.threads);
  }
  const bool resident =
      execution.phases == VBENCH_SEPARATE || execution.phases == VBENCH_NO_TRANSFER;
  const bool in_device_cache =
      resident && !c.cold_cache && c.held_bytes() <= execution.device_cache_bytes;
  result.fits_in = !on_gpu ? placement.fits_in : in_device_cache ? "L2" : "memory";
  if (execution.peak_gbs > 0 && resident) result.peak_gbs = execution.peak_gbs;
}

// What the backend timed inside prepare() is taken out of that, so that the parts add up.
void record_setup(const std::map<std::string, double>& parts_of_prepare, double opening_seconds,
                  Result& result) {
  std::map setup(result.setup_seconds.begin(), result.setup_seconds.end());
  for (const auto& [name, seconds] : parts_of_prepare) {
    if (setup.try_emplace(lasting(name), seconds).second)
      setup["prepare"] = std::max(0.0, setup["prepare"] - seconds);
  }
  setup["context"] += opening_seconds;
  result.setup_seconds.assign(setup.begin(), setup.end());
}

// All that the backend did before the upload, on the slowest rank. A program is compiled ahead, and
// loads no kernels but its own.
double seconds_of_start(const Result& result, const Sampled& sampled, Team& team) {
  double seconds = 0;
  for (const auto& [name, part] : result.setup_seconds)
    seconds += name == "build" || name == "loading" ? 0 : part;
  return std::ranges::max(team.gather(seconds)) + sampled.passes.front().resetting;
}

void add_doubts(const Sampled& sampled, Result& result) {
  if (!sampled.warmed_up) {
    result.warnings.emplace_back(
        "the warm-up took so long that it stands as the only sample; raise --max-time, or lower "
        "--n");
  } else if (!sampled.settled) {
    result.warnings.emplace_back(unsettled_warning);
  }
  if (result.percent_of_peak > 100.0) {
    result.warnings.emplace_back(
        "the rate is above the peak of the device's memory, so part of the arrays stayed in its "
        "cache, or the backend skips work; try --cache cold, or a larger --n");
  }
}

// Takes the notes that have a field of their own; the rest are details.
void record_notes(Json& notes, double opening_seconds, Result& result) {
  for (const auto& warning : notes.value("warnings", Strings{}))
    append_new(result.warnings, warning);
  record_setup(notes.value("setup_seconds", std::map<std::string, double>{}), opening_seconds,
               result);
  if (notes.contains("device_name")) result.device_name = notes["device_name"].get<std::string>();
  for (const char* key : {"warnings", "setup_seconds", "device_name"}) notes.erase(key);
}

Json describe_ranks(Plugin& plugin, Team& team, const Case& c, const Sampled& sampled,
                    const Json& details) {
  const Json mine{{"rank", team.rank()},
                  {"host", node_name()},
                  {"cpus", format_ranges(team.cpus())},
                  {"thread_cpus", details.value("thread_cpus", Json())},
                  {"compute_seconds", median(column(sampled.passes, &Pass::own_compute))},
                  {"array_bytes", plugin.host_bytes(c)},
                  {"resident_bytes", own_memory("VmRSS")}};
  Json ranks = Json::array();
  for (const auto& text : team.gather_text(dump(mine))) ranks.push_back(Json::parse(text));
  return ranks;
}

}  // namespace

Result measure(Plugin& plugin, Team& team, const CaseSpec& spec, const Sampling& sampling) {
  Result result = unmeasured_result(spec);
  const Placement placement = place(spec, team);
  const Case& c = placement.c;
  result.n = c.n;
  if (spec.reads("ranks")) result.axes["ranks"] = std::to_string(c.ranks);
  if (spec.reads("threads")) result.axes["threads"] = std::to_string(c.threads);
  // In this order, the check of memory allows for the yardstick.
  const std::uint64_t reusable = reusable_memory();
  const auto yardstick = c.starts_cold() ? nullptr : Yardstick::make(spec, placement);
  const bool is_prepared = prepare_together(plugin, team, c, reusable, result);
  const auto build = take_build_record();
  if (!is_prepared) return result;

  const auto verifier = spec.work.loop
                            ? make_loop_verifier(plugin, team, *spec.work.loop, c, sampling.seed)
                            : Verifier::make(plugin, team, c, sampling.seed);
  Json other = Json::parse(result.other);
  if (build)
    other["build"] = {
        {"compiler", build->compiler}, {"flags", build->flags}, {"cached", build->was_cached}};
  try {
    const Sampled sampled = take_samples(plugin, team, *verifier, c, sampling, yardstick.get());
    const Execution execution = plugin.observe();
    Json details = plugin.take_notes();
    if (spec.work.loop) details["loop_hash"] = spec.work.loop->tree.hash();
    if (build) details["setup_seconds"]["build"] = build->seconds;
    result.warnings = verifier->doubts();
    if (const auto crowding = describe_crowding(spec, placement, details, team); !crowding.empty())
      result.warnings.push_back(crowding);
    result.verified = true;
    result.batch = sampled.batch;
    result.setup_seconds.emplace_back("tune", sampled.tuning_seconds);
    record_work(c, sampled, execution, result);
    record_execution(spec, placement, execution, result);
    // The other ranks' openings hold their wait for the last to arrive.
    record_notes(details, std::ranges::min(team.gather(plugin.take_opening_seconds())), result);
    record_series(
        sampled, execution, yardstick.get(),
        c.starts_cold() ? std::optional(seconds_of_start(result, sampled, team)) : std::nullopt,
        result);
    result.summarize();
    add_doubts(sampled, result);
    if (spec.reads("ranks")) other["per_rank"] = describe_ranks(plugin, team, c, sampled, details);
    other["details"] = std::move(details);
  } catch (const WrongResult& error) {
    result.fail(Status::wrong, error.what());
  } catch (const Unverifiable& error) {
    result.fail(Status::refused, error.what());
  } catch (const TooManySteps& error) {
    result.fail(Status::skipped, error.what());
  }
  if (sampling.peek > 0) result.peek = dump(verifier->peek(sampling.peek));
  result.other = dump(other);
  return result;
}

}  // namespace vbench
