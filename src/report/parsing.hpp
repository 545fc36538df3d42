// The text of a report or of its journal, as a model. Errors name the cause.
#pragma once

#include <istream>

#include "report/model.hpp"

namespace vbench {

inline constexpr std::uintmax_t max_report_bytes = 2'000'000'000;

Report parse_report(std::istream& in);

// Each line has the shape of a part of a report. Without a report, the journal is all there is.
Report fold_journal(std::optional<Report> report, std::string_view journal);

}  // namespace vbench
