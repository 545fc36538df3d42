// Findings for people and machines.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/findings.hpp"
#include "render/document.hpp"

namespace vbench {

void show_analysis(const Analysis& analysis, bool with_tables, Document& document);
nlohmann::json encode(const Analysis& analysis);

}  // namespace vbench
