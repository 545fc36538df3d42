#include "stats/strays.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace vbench {
namespace {

constexpr double stray_deviations = 3;

// Without the fifth that comes last in `order`.
template <class Order>
Sides first_four_fifths(Sides sides, Order order) {
  for (Samples* side : {&sides.base, &sides.next}) {
    std::ranges::sort(*side, order);
    side->resize(side->size() - side->size() / 5);
  }
  return sides;
}

double pooled_deviation(const Sides& sides) {
  return std::sqrt((variance(sides.base) + variance(sides.next)) / 2);
}

Samples near_to(const Samples& core, Samples values, double reach) {
  const double low = std::min(mean(core) - reach, std::ranges::min(core));
  const double high = std::max(mean(core) + reach, std::ranges::max(core));
  std::erase_if(values, [&](double value) { return value < low || value > high; });
  return values;
}

}  // namespace

Sides without_strays(const Sides& sides) {
  const Sides core =
      std::ranges::min(first_four_fifths(sides, std::less{}),
                       first_four_fifths(sides, std::greater{}), {}, pooled_deviation);
  const double reach = stray_deviations * pooled_deviation(core);
  return {near_to(core.base, sides.base, reach), near_to(core.next, sides.next, reach)};
}

}  // namespace vbench
