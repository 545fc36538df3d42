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

// Of what its backends know.
std::string describe_gpu(const Json& gpu) {
  const auto field = [&](const char* key) {
    return replace_all(dump(gpu.value(key, Json("?"))), "\"", "");
  };
  Strings facts{field("name")};
  const auto add = [&](const char* key, const std::string& fact) {
    if (gpu.contains(key)) facts.push_back(fact);
  };
  add("compute_capability", "capability " + field("compute_capability"));
  add("memory_bytes", format_bytes(gpu.value("memory_bytes", 0.0)));
  add("multiprocessors", field("multiprocessors") + " multiprocessors");
  add("l2_bytes", "L2 " + format_bytes(gpu.value("l2_bytes", 0.0)));
  add("peak_gbs", fmt::format("peak {} GB/s", format_number(gpu.value("peak_gbs", 0.0))));
  add("pcie_width", fmt::format("PCIe {} x{}", field("pcie_generation"), field("pcie_width")));
  std::string text = fmt::format("GPU {}: {}", field("index"), join(facts));
  if (gpu.contains("max_block"))
    text += fmt::format("; at most {} threads a block", field("max_block"));
  if (gpu.contains("max_grid_x"))
    text += fmt::format(" and {} x {} blocks", field("max_grid_x"), field("max_grid_y"));
  return text;
}

// The system's snapshot has the widths of idle links, which may be narrower.
void note_loaded_links(const Report& report, Json& gpus) {
  for (const Result& result : report.results) {
    if (!result.conditions->contains("gpu")) continue;
    const Json details = Json::parse(result.other).value("details", Json::object());
    for (Json& gpu : gpus) {
      if (details.contains("pcie_width") &&
          gpu.value("pci_bus_id", "") == result.conditions->at("gpu"))
        gpu["pcie_width"] = details["pcie_width"];
    }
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
