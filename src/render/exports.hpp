// A report in the formats of other tools.
#pragma once

#include "report/model.hpp"

namespace vbench {

std::string as_csv(const Report& report);
// For Google Benchmark's compare.py.
std::string as_google_benchmark(const Report& report);
// For github-action-benchmark's "customSmallerIsBetter".
std::string as_github_benchmark(const Report& report);

}  // namespace vbench
