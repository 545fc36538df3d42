// Which results of BASE a new one is weighed against. Their rounds count as one body of evidence,
// so they must have been measured alike.
#pragma once

#include "report/model.hpp"

namespace vbench {

struct Measured {
  const Report* report;
  const Result* result;
};
// The results of one id, in the order of their reports.
using History = std::vector<Measured>;

// Of the twins that a report has on one system, only the one most like `result`.
History counterparts(const History& history, const Result& result);
// Those with the technique of `result`, or else with that of the last.
History with_one_technique(History history, const Result& result);

}  // namespace vbench
