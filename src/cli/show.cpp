#include "base/errors.hpp"
#include "cli/inputs.hpp"
#include "cli/terminal.hpp"
#include "render/exports.hpp"
#include "render/results_view.hpp"

namespace vbench {
namespace {

Exit show(const Invocation& invocation) {
  const std::string format =
      invocation.choice("format", {"table", "md", "csv", "json", "gbench", "github"});
  const Report report = read_inputs(invocation.operands, Tagged::apart);
  if (format == "table" || format == "md") {
    Document document = new_document(format);
    show_results(report, document);
    print(document.text());
    return {};
  }
  if (format == "json") {
    print_report(report);
  } else {
    print(format == "csv"      ? as_csv(report)
          : format == "gbench" ? as_google_benchmark(report)
                               : as_github_benchmark(report));
  }
  return {};
}

}  // namespace

CommandSpec show_command() {
  return {"show",
          "Print or export reports",
          "FILE...",
          {{"format", FlagKind::setting, "F", "table", "table, md, csv, json, gbench or github"}},
          show};
}

}  // namespace vbench
