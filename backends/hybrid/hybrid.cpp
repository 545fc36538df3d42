#include "mpi/mpi_backend.hpp"

namespace {

struct Hybrid final : vbench::MpiBackend {
  static vbench::Description describe() {
    auto description = describe_ranks("hybrid", "MPI ranks with OpenMP threads");
    description.axes.emplace_back("threads");
    return description;
  }
};

}  // namespace

VBENCH_BACKEND(Hybrid)
