// Which model to port a job to, and why.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "advice/what_if.hpp"
#include "render/document.hpp"

namespace vbench::advice {

struct Advice {
  Schedule schedule;
  std::uint64_t n;
  std::uint64_t sampled_n;  // less than n where the times are scaled
  Options options;
  Options tied = {};  // the first is the recommended one
  Options left_out = {};
  std::vector<WhatIf> what_ifs = {};
  double waking_seconds = 0;
  Strings emit_words;  // the start of the command that writes the job's programs

  [[nodiscard]] const Option& recommended() const { return *tied.front(); }
};

void show(const Advice& advice, Document& document);
nlohmann::json encode(const Advice& advice);

}  // namespace vbench::advice
