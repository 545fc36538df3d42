// How the circumstances of two measurements differ.
#pragma once

#include "report/model.hpp"

namespace vbench {

// What makes the two incomparable; empty if nothing does.
std::string hardware_difference(const Report& base, const Result& before, const Report& next,
                                const Result& now);

// What is worth showing, but is often the very change under test.
Strings software_differences(const System& before, const System& now);
Strings condition_differences(const Result& before, const Result& now);

}  // namespace vbench
