#include "run/launched.hpp"

#include "base/errors.hpp"
#include "plan/expansion.hpp"
#include "run/catalog.hpp"
#include "run/launcher.hpp"
#include "worker/worker.hpp"

namespace vbench {
namespace {

// Every rank finds the same one, and it starts MPI.
BackendInfo first_with_ranks(const std::vector<Flags>& sweeps, const Settings& settings,
                             unsigned ranks) {
  Catalog catalog(settings, true);
  std::optional<BackendInfo> first;
  for (const CaseSpec& spec : make_plan(sweeps, catalog)) {
    const BackendInfo& backend = catalog.describe(spec.backend);
    if (spec.backend_named && !backend.distributed()) {
      throw UserError(
          "{} cannot run as one of {} processes: {}", spec.backend, ranks,
          backend.load_error.value_or(
              "waiting ranks would spoil its figures; run it without mpirun, or with `srun -n1`"));
    }
    if (spec.count("ranks").value_or(ranks) != ranks) {
      throw UserError(
          "--ranks {} does not match the {} ranks that were started; leave it out, or let vbench "
          "start the ranks",
          *spec.text("ranks"), ranks);
    }
    if (!first && backend.distributed()) first = backend;
  }
  if (!first)
    throw UserError(
        "{} processes were started, but no chosen backend has ranks; run vbench without mpirun, or "
        "with `srun -n1`",
        ranks);
  return *first;
}

}  // namespace

std::unique_ptr<WorkerLink> lead_launched(const std::vector<Flags>& sweeps,
                                          const LaunchedRank& launched) {
  const Settings settings = settings_from(sweeps.front());
  const BackendInfo backend = first_with_ranks(sweeps, settings, launched.ranks);
  try {
    return std::make_unique<WorkerLink>(bare_worker("measure", backend, launched.ranks, settings),
                                        settings.sampling.timeout);
  } catch (const WorkerLost& lost) {
    const std::string reason = lost.what();
    if (!launched.by_slurm || lost.status == Status::skipped) throw;
    throw WorkerLost(lost.status, reason + "; if MPI could not start, use `srun --mpi=pmix`");
  }
}

void follow_launched(const std::vector<Flags>& sweeps, const LaunchedRank& launched) {
  const BackendInfo backend =
      first_with_ranks(sweeps, settings_from(sweeps.front()), launched.ranks);
  worker_main({"follow", backend.path, std::to_string(launched.ranks)});
}

}  // namespace vbench
