// Reads reports from files and folders. Errors name the file and the cause.
#pragma once

#include <istream>

#include "base/files.hpp"
#include "report/model.hpp"

namespace vbench {

inline constexpr std::uintmax_t max_report_bytes = 2'000'000'000;

Path journal_of(const Path& report);

Report parse_report(std::istream& in);
// With its journal folded in.
Report read_report(const Path& path);

// A folder stands for the *.json files below it, in name order.
std::vector<Path> report_files(const Strings& files_and_folders);

// Joins the reports, adding a sentence for each file that is unreadable or incomplete.
Report read_and_merge(const std::vector<Path>& files, Strings& unreadable, Strings& incomplete);

}  // namespace vbench
