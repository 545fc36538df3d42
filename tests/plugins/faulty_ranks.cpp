// The mpi backend, with a last rank that goes wrong.
#include <unistd.h>

#include <csignal>

#include "mpi/mpi_backend.hpp"

namespace {

class FaultyRanks final : public vbench::MpiBackend {
 public:
  static vbench::Description describe() {
    auto description = describe_ranks("faulty-ranks", "");
    description.variants = {{"tuned"}, {"crash"}, {"throw"}, {"hang"}, {"refuse"}, {"idle"}};
    return description;
  }

  void prepare(const vbench::Case& c) override {
    MpiBackend::prepare(c);
    if (suffers("refuse")) throw vbench::Refused("past the last rank's limit");
  }

  double compute(std::uint64_t repeats) override {
    if (suffers("crash")) std::raise(SIGKILL);
    if (suffers("throw")) throw std::runtime_error("the test rank fell over");
    if (suffers("hang")) pause();
    return MpiBackend::compute(suffers("idle") ? 0 : repeats);
  }

 private:
  [[nodiscard]] bool suffers(const char* fault) const {
    return case_.variant == fault && case_.rank + 1 == case_.ranks;
  }
};

}  // namespace

VBENCH_BACKEND(FaultyRanks)
