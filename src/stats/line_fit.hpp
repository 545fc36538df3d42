// Fits y = intercept + slope * x, with one intercept and a slope for each group of points.
#pragma once

#include <optional>
#include <vector>

namespace vbench {

struct Point {
  double x;
  double y;
};

// Margins are half-widths of 95% intervals. The slope is the last group's.
struct LineFit {
  double intercept;
  double intercept_margin;
  double slope;
  double slope_margin;
};

// Minimises relative errors, since times span many decades. The intercept is at least zero.
// Nothing if the points are too few to tell.
std::optional<LineFit> fit_lines(const std::vector<std::vector<Point>>& groups);

}  // namespace vbench
