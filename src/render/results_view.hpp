// A report as one table for people, with its failures and warnings beneath.
#pragma once

#include "render/document.hpp"
#include "report/model.hpp"

namespace vbench {

void show_results(const Report& report, Document& document);

}  // namespace vbench
