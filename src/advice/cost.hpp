// What one fresh process tells of a job's time, for any number of steps and trips.
#pragma once

#include "plan/job_spec.hpp"

namespace vbench::advice {

struct Split {
  double start = 0;
  double transfer = 0;
  double compute = 0;

  [[nodiscard]] double total() const { return start + transfer + compute; }
};

// All in seconds.
struct Cost {
  double context = 0;     // the runtime's start, whatever the size
  double preparing = 0;   // allocation, first touch, pinning, and what only a first trip pays
  double transfer = 0;    // a trip's
  double first_step = 0;  // what a trip's first step takes beyond the others
  double step = 0;

  // Of a cold sample that went on warm.
  static Cost of(const Result& sample);
  // The median of each part.
  static Cost typical_of(const std::vector<Cost>& costs);

  // For so many times the elements, where `fixed` is the cost of hardly any.
  [[nodiscard]] Cost scaled(double factor, const Cost& fixed) const;
  [[nodiscard]] Split split_for(Schedule schedule) const;
};

}  // namespace vbench::advice
