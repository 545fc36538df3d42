// What a backend's clock and vbench's own say about the same work.
#pragma once

#include <cstdint>
#include <functional>

#include "stats/summary.hpp"

namespace vbench {

struct Reading {
  double claimed = 0;   // by the backend
  double observed = 0;  // by vbench, around the call

  [[nodiscard]] double unclaimed() const { return observed - claimed; }
};

// One upload, the computes on it, and one download. All ranks hold the same figures, but for
// `own_compute`.
struct Pass {
  Reading upload;
  Reading compute;  // the first call, on data that has just arrived
  Reading batch;    // the call after it in a batched sample; otherwise the same as `compute`
  Reading download;
  std::uint64_t repeats = 1;  // of `batch`
  double total = 0;           // upload, first compute and download, by vbench's clock
  double moving = 0;          // the part of that in upload and download
  double resetting = 0;       // before the upload
  double showing = 0;         // asking for the output, where a backend could still be waiting
  double cost = 0;            // all that the pass took
  double own_compute = 0;     // a step, by this rank's clock
  double yardstick = 0;

  [[nodiscard]] double step() const { return batch.claimed / static_cast<double>(repeats); }
};

template <class Field>
Samples column(const std::vector<Pass>& passes, const Field& field) {
  Samples values;
  for (const Pass& pass : passes) values.push_back(std::invoke(field, pass));
  return values;
}

}  // namespace vbench
