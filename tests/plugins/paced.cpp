// A right plugin with a made-up clock: 10 GB/s over SLOWDOWN, and 1% of noise between processes.
// It is three times slower on the Slurm node that PACED_SLOW_NODE names, and each compute really
// waits for PACED_WAIT_MS.
#include <random>
#include <thread>

#include "plain.hpp"

namespace testing {
namespace {

class Paced final : public Plain {
 public:
  static Description describe() {
    return {.name = PLUGIN_NAME, .ops = {"add", "copy", "triad"}, .types = {"f64"}};
  }

  double compute(std::uint64_t repeats) override {
    work(case_.n, 0);
    if (const auto wait = variable("PACED_WAIT_MS"); !wait.empty())
      std::this_thread::sleep_for(std::chrono::milliseconds(std::stoi(wait)));
    const bool slow_node = !variable("PACED_SLOW_NODE").empty() &&
                           variable("PACED_SLOW_NODE") == variable("SLURMD_NODENAME");
    const double seconds = 1e-3 + static_cast<double>(case_.held_bytes()) / 10e9;
    return static_cast<double>(repeats) * seconds * SLOWDOWN * (slow_node ? 3 : 1) * noise_;
  }

 private:
  double noise_ = 1 + 0.01 * std::random_device()() / std::random_device::max();
};

}  // namespace
}  // namespace testing

VBENCH_BACKEND(testing::Paced)
