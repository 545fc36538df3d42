// The serial backend, made EXTRA_PERCENT slower in memory: after each sweep it sweeps on for that
// share of the time. A fixed share of the elements would cost less, since some are still cached.
#include "cpu/cpu_backend.hpp"

namespace {

class Slowed final : public vbench::CpuBackend {
 public:
  static vbench::Description describe() {
    return {.name = "serial", .ops = {"add", "copy", "scale", "triad"}};
  }

  double compute(std::uint64_t repeats) override {
    const double sweeping = CpuBackend::compute(repeats);
    if (case_.held_bytes() <= case_.cache_bytes) return sweeping;
    constexpr std::uint64_t step = 4096;
    const vbench::SimdKernel kernel = vbench::simd_kernel(case_.op, case_.type);
    double extra = 0;
    // From the middle on, so that the next sweep does not start in the cache.
    for (std::uint64_t first = case_.n / 2 / step * step; extra < sweeping * EXTRA_PERCENT / 100;
         first = first + 2 * step <= case_.n ? first + step : 0) {
      const vbench::Arrays part = arrays_.from(first * vbench::info(case_.type).size, case_.op);
      extra += vbench::host_seconds([&] {
        kernel.run({part.starts[0], part.starts[1], part.starts[2], step}, {true});
      });
    }
    return sweeping + extra;
  }
};

}  // namespace

VBENCH_BACKEND(Slowed)
