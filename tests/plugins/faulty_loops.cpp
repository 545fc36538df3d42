// The serial backend, with one variant for each way of getting a loop slightly wrong.
#include "cpu/cpu_backend.hpp"

namespace {
using namespace vbench;

class FaultyLoops final : public CpuBackend {
 public:
  static Description describe() {
    return {
        .name = "faulty-loops",
        .variants = {{"tuned"}, {"drop-first"}, {"drop-last"}, {"off-by-bits"}, {"clobber-gap"}},
        .runs_loops = true};
  }

  void prepare(const Case& c) override {
    fault_ = c.variant;
    Case tuned = c;
    tuned.variant = "tuned";
    CpuBackend::prepare(tuned);
    if (fault_.starts_with("drop"))
      engine_.assign(arrays_, {fault_ == "drop-first" ? 1U : 0U, c.n - 1});
  }

  double compute(std::uint64_t repeats) override {
    const double seconds = CpuBackend::compute(repeats);
    // The array that a loop writes last is the last of its arrays.
    const View output =
        view(case_.writes_arrays() ? case_.arrays().back().array : case_.totals_array());
    auto* const bytes = static_cast<std::byte*>(output.data);
    const std::size_t size = info(case_.type).size;
    if (fault_ == "off-by-bits") bytes[output.count / 2 * size] ^= std::byte{0x80};
    if (fault_ == "clobber-gap") std::memset(bytes + size, 0, size);
    return seconds;
  }

 private:
  std::string fault_;
};

}  // namespace

VBENCH_BACKEND(FaultyLoops)
