#include "base/errors.hpp"
#include "base/json.hpp"
#include "base/signals.hpp"
#include "cli/sweep_flags.hpp"
#include "cli/terminal.hpp"
#include "plan/expansion.hpp"
#include "run/outcome.hpp"
#include "system/snapshot.hpp"

namespace vbench {
namespace {

Strings describe_host(const Json& system) {
  const Json& cpu = system["cpu"];
  Strings caches;
  for (const Json& cache : cpu["caches"]) {
    const auto bytes = cache["bytes"].get<std::uint64_t>();
    caches.push_back(
        fmt::format("L{} {} x {} KiB", cache.value("level", 0),
                    cache["total_bytes"].get<std::uint64_t>() / std::max<std::uint64_t>(1, bytes),
                    bytes / 1024));
  }
  return {fmt::format("{}: {}, {}, {}, {}", cpu.value("model", ""),
                      plural(cpu["packages"], "socket"), plural(cpu["cores"], "core"),
                      plural(cpu["cpus"], "CPU"), plural(cpu["numa_nodes"], "NUMA node")),
          "caches: " + join(caches),
          fmt::format("memory: {}; this process may use CPUs {}",
                      format_bytes(system["memory_bytes"]), system.value("allowed_cpus", ""))};
}

std::string describe_gpu(const Json& gpu) {
  const auto field = [&](const char* key) {
    return gpu.contains(key) ? replace_all(dump(gpu[key]), "\"", "") : "?";
  };
  return fmt::format(
      "GPU {}: {}, capability {}, {}, {} multiprocessors, L2 {}, peak {} GB/s, PCIe {} x{}; at "
      "most {} threads a block and {} x {} blocks",
      field("index"), field("name"), field("compute_capability"),
      format_bytes(gpu.value("memory_bytes", 0.0)), field("multiprocessors"),
      format_bytes(gpu.value("l2_bytes", 0.0)),
      gpu.contains("peak_gbs") ? format_number(gpu["peak_gbs"]) : "?", field("pcie_generation"),
      field("pcie_width"), field("max_block"), field("max_grid_x"), field("max_grid_y"));
}

// The system's snapshot has the widths of idle links, which may be narrower.
void note_loaded_links(const Report& report, Json& gpus) {
  for (const Result& result : report.results) {
    if (!result.on_gpu() || !result.count("device") || *result.count("device") >= gpus.size())
      continue;
    const Json details = Json::parse(result.other).value("details", Json::object());
    if (details.contains("pcie_width"))
      gpus[*result.count("device")]["pcie_width"] = details["pcie_width"];
  }
}

Exit doctor(const Invocation& invocation) {
  catch_stop_signals();
  Strings distortions = host_distortions();  // before our own cases add to the load
  const auto sweeps =
      sweeps_of(invocation,
                {{{"n", {"4099"}}, {"samples", {"2"}}, {"device", {"all"}}, {"timeout", {"60"}}}});
  const Settings settings = settings_from(sweeps.front());
  Catalog catalog(settings);
  const Plan plan = make_plan(sweeps, catalog);
  Recorder recorder(new_report(invocation.words, sweeps, settings), std::nullopt);
  const Report& report = recorder.finish(run_plan(plan, {settings, catalog}, recorder));

  Json system = Json::parse(report.systems.at(system_key()).json);
  note_loaded_links(report, system["gpus"]);
  Json backends = Json::array();
  Table table{{{"case"}, {"result"}, {"ran on"}, {"reason"}}};
  for (const Result& result : report.results) {
    for (const auto& warning : result.warnings) append_new(distortions, warning);
    backends.push_back({{"name", result.backend},
                        {"id", result.id},
                        {"status", name_of(result.status)},
                        {"verified", result.verified},
                        {"ran_on", or_null(result.ran_on)},
                        {"reason", or_null(result.reason)}});
    table.rows.push_back({{result.id, result.ok() ? "verified" : name_of(result.status),
                           result.ran_on.value_or("-"), result.reason.value_or("")},
                          result.status > Status::skipped ? Tone::bad : Tone::plain});
  }
  if (invocation.has("json")) {
    print(dump({{"system", system}, {"backends", backends}, {"warnings", distortions}}, 2) + '\n');
  } else {
    Strings hardware = describe_host(system);
    for (const Json& gpu : system["gpus"]) hardware.push_back(describe_gpu(gpu));
    Document document = new_document();
    document.heading(node_name());
    document.bullets(hardware);
    document.table(table);
    document.heading(distortions.empty() ? "Nothing was found that would distort a measurement"
                                         : "What would distort a measurement");
    document.bullets(distortions);
    print(document.text());
  }
  return exit_of(report, plan);
}

}  // namespace

CommandSpec doctor_command() {
  auto flags = some_run_flags({"backend", "exclude", "plugin", "launcher", "verbose"});
  flags.push_back({"json", FlagKind::toggle, "", "", "Print JSON"});
  return {"doctor",
          "Describe this machine, try each backend, and name what would distort a measurement", "",
          flags, doctor};
}

}  // namespace vbench
