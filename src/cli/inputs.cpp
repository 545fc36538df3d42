#include "cli/inputs.hpp"

#include "base/errors.hpp"
#include "cli/terminal.hpp"
#include "slurm/sweep_folder.hpp"

namespace vbench {

Report read_inputs(const Strings& files_and_folders, Tagged tagged) {
  Collected collected = collect_reports(files_and_folders, tagged);
  if (!collected.unreadable.empty()) throw UserError("{}", collected.unreadable.front());
  for (const auto& task : collected.missing) tell(task);
  return std::move(collected.report);
}

}  // namespace vbench
