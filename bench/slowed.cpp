// The serial backend, made EXTRA_PERCENT slower in memory by real work: it sweeps that share of the
// arrays a second time. It takes the middle, which neither sweep leaves in the cache.
#include "cpu/cpu_backend.hpp"

namespace {

class Slowed final : public vbench::CpuBackend {
 public:
  static vbench::Description describe() {
    return {.name = "serial", .ops = {"add", "copy", "scale", "triad"}};
  }

  // One walk for both sweeps, so that the extra share costs what the rest does.
  void tune() override {}

  double compute(std::uint64_t repeats) override {
    const bool in_memory = case_.held_bytes() > case_.cache_bytes;
    const vbench::SimdKernel kernel = vbench::simd_kernel(case_.op, case_.type);
    const std::uint64_t extra = in_memory ? case_.n * EXTRA_PERCENT / 100 : 0;
    const std::uint64_t offset = (case_.n - extra) / 2 * vbench::info(case_.type).size / 64 * 64;
    const vbench::Arrays middle = arrays_.from(offset, case_.op);
    return vbench::host_seconds(
        [&] {
          kernel.run({arrays_.a, arrays_.b, arrays_.c, case_.n}, {in_memory});
          kernel.run({middle.a, middle.b, middle.c, extra}, {in_memory});
        },
        repeats);
  }
};

}  // namespace

VBENCH_BACKEND(Slowed)
