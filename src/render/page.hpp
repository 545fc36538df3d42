// One self-contained HTML page. Its markup, style and script lie in web/.
#pragma once

#include "analysis/compare.hpp"

namespace vbench {

// False in a build without Chart.js.
bool page_has_charts();
std::string as_page(const Report& report, const std::optional<Comparison>& comparison);

}  // namespace vbench
