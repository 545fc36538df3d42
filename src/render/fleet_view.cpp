#include "render/fleet_view.hpp"

#include <fmt/format.h>

#include "base/json.hpp"

namespace vbench {
namespace {

std::string factor(const std::optional<double>& value) {
  return value ? fmt::format("{:.2f}x", *value) : "-";
}

void show_top(Table table, std::size_t most_rows, Document& document) {
  const std::size_t hidden = table.rows.size() - std::min(table.rows.size(), most_rows);
  table.rows.resize(table.rows.size() - hidden);
  if (!table.rows.empty()) document.table(table);
  if (hidden > 0)
    document.paragraph(fmt::format("{} more; raise --top, or use --format json.", hidden));
}

}  // namespace

void show_fleet(const FleetVerdict& verdict, const FleetRemedy& remedy, std::size_t most_rows,
                Document& document) {
  document.heading(fmt::format("{} of {} failed", verdict.failed_nodes.size(),
                               plural(verdict.nodes.size(), "node")));
  Table nodes{{{"node"},
               {"verdict"},
               {"cases", true},
               {"worst time over peers", true},
               {"in"},
               {"hardware"}}};
  for (const NodeStanding& node : verdict.nodes) {
    nodes.rows.push_back(
        {{node.node, node.faults > 0 ? plural(node.faults, "fault") : "ok",
          std::to_string(node.cases), factor(node.worst_ratio), node.worst_case, node.hardware},
         node.faults > 0 ? Tone::bad : Tone::plain});
  }
  show_top(std::move(nodes), most_rows, document);
  Table faults{{{"node"}, {"fault"}, {"time", true}, {"case"}, {"detail"}}};
  for (const Fault& fault : verdict.faults)
    faults.rows.push_back(
        {{fault.node, fault.kind, factor(fault.slowdown), fault.id, fault.detail}});
  show_top(std::move(faults), most_rows, document);
  document.bullets(verdict.notes);
  if (verdict.failed_nodes.empty()) return;
  document.paragraph("Failed nodes:");
  document.commands({remedy.hostlist});
  document.paragraph("To measure them again:");
  document.commands({remedy.command});
}

std::string as_json(const FleetVerdict& verdict, const FleetRemedy& remedy) {
  Json nodes = Json::array();
  for (const NodeStanding& node : verdict.nodes) {
    nodes.push_back({{"node", node.node},
                     {"hardware", text_or_null(node.hardware)},
                     {"cases", node.cases},
                     {"faults", node.faults},
                     {"worst_ratio", or_null(node.worst_ratio)},
                     {"worst_case", text_or_null(node.worst_case)}});
  }
  Json faults = Json::array();
  for (const Fault& fault : verdict.faults) {
    faults.push_back({{"node", fault.node},
                      {"kind", fault.kind},
                      {"id", text_or_null(fault.id)},
                      {"detail", fault.detail},
                      {"slowdown", or_null(fault.slowdown)}});
  }
  return dump({{"schema", "vbench-fleet/1"},
               {"passed", verdict.failed_nodes.empty()},
               {"failed_nodes", verdict.failed_nodes},
               {"hostlist", text_or_null(remedy.hostlist)},
               {"rerun", text_or_null(remedy.command)},
               {"nodes", nodes},
               {"faults", faults},
               {"notes", verdict.notes}},
              2) +
         '\n';
}

}  // namespace vbench
