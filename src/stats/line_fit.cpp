#include "stats/line_fit.hpp"

#include <algorithm>
#include <cmath>

#include "stats/summary.hpp"

namespace vbench {

// Divided by y, the model reads 1 = intercept/y + slope*x/y. Each group's x/y is projected out,
// which leaves a regression on the intercept alone.
std::optional<LineFit> fit_lines(const std::vector<std::vector<Point>>& groups) {
  Samples regressors;
  Samples targets;
  double squares = 0;  // these three end as the last group's
  double slope_alone = 0;
  double slope_per_intercept = 0;
  for (const auto& group : groups) {
    squares = slope_alone = slope_per_intercept = 0;
    for (const auto [x, y] : group) {
      squares += x * x / (y * y);
      slope_alone += x / y;
      slope_per_intercept += x / (y * y);
    }
    slope_alone /= squares;
    slope_per_intercept /= squares;
    for (const auto [x, y] : group) {
      regressors.push_back((1 - slope_per_intercept * x) / y);
      targets.push_back(1 - slope_alone * x / y);
    }
  }
  if (targets.size() < groups.size() + 2 || groups.empty()) return std::nullopt;
  const auto freedom = static_cast<double>(targets.size() - groups.size() - 1);
  double information = 0;
  double product = 0;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    information += regressors[i] * regressors[i];
    product += regressors[i] * targets[i];
  }
  // With a single x in each group, latency and bandwidth cannot be told apart.
  const auto spans_sizes = [](const std::vector<Point>& group) {
    return std::ranges::min(group, {}, &Point::x).x < std::ranges::max(group, {}, &Point::x).x;
  };
  if (std::ranges::none_of(groups, spans_sizes)) return std::nullopt;
  const double intercept = std::max(0.0, product / information);
  double residuals = 0;
  for (std::size_t i = 0; i < targets.size(); ++i)
    residuals += std::pow(targets[i] - intercept * regressors[i], 2);
  const double margin = student_t(freedom, 0.05) * std::sqrt(residuals / freedom);
  const double slope = slope_alone - intercept * slope_per_intercept;
  if (!(slope > 0)) return std::nullopt;
  return LineFit{
      intercept, margin / std::sqrt(information), slope,
      margin * std::sqrt(1 / squares + slope_per_intercept * slope_per_intercept / information)};
}

}  // namespace vbench
