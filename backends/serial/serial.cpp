#include "cpu/cpu_backend.hpp"

namespace {

struct Serial final : vbench::CpuBackend {
  static vbench::Description describe() {
    return {.name = "serial",
            .summary = "one CPU thread",
            .axes = {"cache"},
            .variants = {{"tuned"}, {"naive"}},
            .baseline = true};
  }
};

}  // namespace

VBENCH_BACKEND(Serial)
