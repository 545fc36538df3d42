#include "mpi/mpi_backend.hpp"

namespace {

struct Mpi final : vbench::MpiBackend {
  static vbench::Description describe() {
    return describe_ranks("mpi", "MPI ranks of one thread each");
  }
};

}  // namespace

VBENCH_BACKEND(Mpi)
