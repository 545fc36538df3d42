// Builds a loop's regions, and runs them.
#pragma once

#include <vbench/layout.hpp>

#include "regions.hpp"

namespace vbench::acc {

class LoopRunner {
 public:
  static void build(const Case& c);

  LoopRunner(const Case& c, const Arrays& host, vbench_phases phases);

  // With the style and shape of `region`.
  void run(const Region& region);

 private:
  LoopRegions* regions_;
  std::vector<ArrayShape> shapes_;
  Arrays host_;
  void* totals_;
  vbench_phases phases_;
  element::AnyData data_;
};

}  // namespace vbench::acc
