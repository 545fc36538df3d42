// Reads reports from files and folders. Errors name the file and the cause.
#pragma once

#include "base/files.hpp"
#include "report/merge.hpp"
#include "report/parsing.hpp"

namespace vbench {

// It lies beside the file that the path leads to.
Path journal_of(const Path& report);
// Where the first release put it: beside the path, even if that is a link.
Path journal_beside(const Path& report);

// Also if only its journal is left.
bool report_exists(const Path& path);
// With its journal folded in.
Report read_report(const Path& path);

// A folder stands for the *.json reports below it, in name order.
std::vector<Path> report_files(const Strings& files_and_folders);

// Calls `take` for each file in order, while the next few are being read. Its second argument gives
// the report, or throws as read_report() does.
void read_each(const std::vector<Path>& files,
               const std::function<void(const Path&, const std::function<Report()>&)>& take);

// Joins the reports, adding a sentence for each file that is unreadable or incomplete.
Report read_and_merge(const std::vector<Path>& files, Tagged tagged, Strings& unreadable,
                      Strings& incomplete);

}  // namespace vbench
