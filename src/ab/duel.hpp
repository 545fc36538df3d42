// Measures two installs or plugins in pairs of rounds, until each case is decided.
#pragma once

#include "analysis/compare.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "run/runner.hpp"

namespace vbench {

struct DuelOptions {
  std::string baseline;  // an install's folder, a vbench executable or a plugin
  std::string candidate;
  std::vector<Flags> sweeps;
  GateOptions gate;
  double budget = 60;
  bool fail_fast = false;
  Path folder;  // takes baseline.json and candidate.json
  IfExists allowed = IfExists::refuse;
  Strings command;
  std::function<void(const Progress&)> on_progress = {};
};

struct DuelOutcome {
  Comparison comparison;
  Exit measuring;  // not 0 if the baseline itself was wrong or failed, or rounds were lost
};

DuelOutcome run_duel(const DuelOptions& options);

}  // namespace vbench
