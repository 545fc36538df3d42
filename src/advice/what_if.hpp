// What would change the answer.
#pragma once

#include "advice/survey.hpp"

namespace vbench::advice {

struct WhatIf {
  std::string topic;  // steps, sync_every, size, or the name of a backend's gain
  std::string text;
  std::optional<std::uint64_t> turning_point = {};
};

// The recommended option's side, and those that could take its place: the other kind of device, or
// where there is only one kind, all other options.
struct Sides {
  Sides(const Options& options, const Option& recommended);

  Options own;
  Options rivals;
};

std::vector<WhatIf> what_ifs(const JobSpec& job, const Options& options, const Option& recommended,
                             Survey& survey);

}  // namespace vbench::advice
