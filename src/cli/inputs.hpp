// For the commands that read reports.
#pragma once

#include "cli/command.hpp"
#include "report/merge.hpp"

namespace vbench {

// Files and folders as one report. An unreadable file is an error; what is unfinished is told.
Report read_inputs(const Strings& files_and_folders, Tagged tagged);

}  // namespace vbench
