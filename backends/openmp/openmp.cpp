#include "cpu/cpu_backend.hpp"

namespace {

struct OpenMp final : vbench::CpuBackend {
  static vbench::Description describe() {
    std::vector<std::string> sums;
    for (const vbench::OpInfo& op : vbench::known_ops) {
      if (op.combiner == vbench::Combiner::sum) sums.emplace_back(op.name);
    }
    return vbench::CpuEngine::describe(
        {.name = "openmp",
         .summary = "OpenMP threads",
         .axes = {"sync", "threads"},
         .variants = {{"tuned"}, {"atomic", {}, sums}, {"critical", {}, sums}},
         .reach = vbench::Reach::native});
  }
};

}  // namespace

VBENCH_BACKEND(OpenMp)
