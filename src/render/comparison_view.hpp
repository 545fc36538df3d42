// The gate's verdicts for people and machines.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/compare.hpp"
#include "render/document.hpp"

namespace vbench {

void show_comparison(const Comparison& comparison, Document& document);
nlohmann::json encode(const Comparison& comparison);
std::string as_junit(const Comparison& comparison);

}  // namespace vbench
