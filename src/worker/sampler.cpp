#include "worker/sampler.hpp"

#include "base/clock.hpp"
#include "stats/stopping_rule.hpp"

namespace vbench {
namespace {

// Batches last long enough to make the clock's own cost negligible. Starting and timing a GPU
// kernel costs some microseconds, and far more after an idle wait.
struct Batching {
  double seconds;
  std::uint64_t most;
};
constexpr Batching host_batching{200e-6, 10'000'000};
constexpr Batching device_batching{5e-3, 256};
constexpr double slowest_kernel_load = 0.1;
// A quicker warm-up is always repeated, even under a tiny --max-time.
constexpr double slow_warmup_seconds = 0.5;

class Sampler {
 public:
  Sampler(Plugin& plugin, Team& team, Verifier& verifier, const Case& c, const Sampling& sampling,
          Yardstick* yardstick)
      : plugin_(plugin),
        team_(team),
        verifier_(verifier),
        op_(info(c.op)),
        cold_(c.cold_cache),
        sampling_(sampling),
        yardstick_(yardstick),
        execution_(plugin.observe()) {
    plugin.take_notes();
  }

  Series run() {
    bool exact = verifier_.wants_exact_pass();
    verifier_.write_inputs(exact ? Inputs::exact : Inputs::general);
    series_.tuning_seconds = host_seconds([&] { plugin_.step(VBENCH_TUNE); });
    for (std::uint64_t i = 0; i < std::max<std::uint64_t>(sampling_.warmup, exact ? 1 : 0); ++i) {
      if (i == 0 || op_.in_place()) verifier_.reset_output();
      const Sample sample = take(1);
      if (sampling_.samples == 0 && spent_ >= std::max(sampling_.max_time, slow_warmup_seconds)) {
        verifier_.check();
        return {{sample}, 1, false, false, series_.tuning_seconds};
      }
      if (std::exchange(exact, false)) {
        verifier_.check();
        verifier_.write_inputs(Inputs::general);
      }
      last_compute_ = sample.compute;
    }
    sample_until_done();
    return std::move(series_);
  }

 private:
  Sample take(std::uint64_t batch) {
    const Stopwatch cost;
    const bool transfers = execution_.phases != VBENCH_NO_TRANSFER;
    Sample mine;
    plugin_.step(VBENCH_RESET);
    if (team_.ranks() > 1) team_.barrier();
    double flushing = 0;
    const Stopwatch total;
    if (transfers) mine.upload = plugin_.step(VBENCH_UPLOAD);
    if (cold_) flushing = host_seconds([&] { plugin_.step(VBENCH_FLUSH_CACHE); });
    mine.compute = plugin_.step(VBENCH_COMPUTE);
    if (transfers) mine.download = plugin_.step(VBENCH_DOWNLOAD);
    mine.total = total.seconds() - flushing;
    if (batch > 1) mine.compute = plugin_.step(VBENCH_COMPUTE, batch) / static_cast<double>(batch);
    mine.own_compute = mine.compute;
    if (yardstick_ != nullptr) mine.yardstick = host_seconds([&] { yardstick_->work(); });
    mine.cost = cost.seconds();
    for (const Sample& other : team_.gather(mine)) {
      for (const auto field :
           {&Sample::upload, &Sample::compute, &Sample::download, &Sample::total, &Sample::cost}) {
        mine.*field = std::max(mine.*field, other.*field);
      }
    }
    spent_ += mine.cost;
    return mine;
  }

  // Needs the inputs in place, so a sample must have gone before.
  std::uint64_t choose_batch() {
    const Batching batching =
        execution_.on_gpu != 0 || execution_.device_clock != 0 ? device_batching : host_batching;
    const double target = batching.seconds;
    const bool moves_data =
        execution_.phases != VBENCH_NO_TRANSFER && execution_.phases != VBENCH_SEPARATE;
    // A first launch may have paid for loading the kernel, so only a long one is believed.
    if (cold_ || moves_data || *last_compute_ > slowest_kernel_load) return 1;
    for (std::uint64_t batch = 1;;) {
      const auto time = [&] {
        return std::ranges::max(team_.gather(plugin_.step(VBENCH_COMPUTE, batch)));
      };
      double took = time();
      if (took >= target / 2) took = std::min(took, time());  // the first may have been interrupted
      if (took >= target / 2 || batch == batching.most) return batch;
      const double growth = std::clamp(target / std::max(took, 1e-9), 2.0, 100.0);
      batch =
          std::min(batching.most, static_cast<std::uint64_t>(static_cast<double>(batch) * growth));
    }
  }

  void sample_until_done() {
    StoppingRule rule(sampling_.target_ci, sampling_.max_time, sampling_.samples);
    const auto keep = [&](const Sample& sample) {
      series_.samples.push_back(sample);
      if (op_.reduces) verifier_.check();
      // An in-place op still needs time for the pass that is checked.
      return rule.add(execution_.phases == VBENCH_OVERLAPPED ? sample.total : sample.compute,
                      spent_ + (op_.in_place() ? sample.total : 0));
    };
    std::optional<Sample> first;
    if (!last_compute_) {
      verifier_.reset_output();
      first = take(1);
      last_compute_ = first->compute;
    }
    series_.batch = choose_batch();
    const bool keeps_first = first && series_.batch == 1;
    bool done = keeps_first && keep(*first);
    // From here on, only timed work can make the output right.
    if (!done) verifier_.reset_output();
    while (!done) {
      done = keep(take(series_.batch));
      if (op_.reduces && !done) verifier_.reset_output();
    }
    series_.settled = rule.settled();
    if (op_.in_place() && (keeps_first || series_.batch > 1 || series_.samples.size() > 1)) {
      verifier_.reset_output();
      take(1);
    }
    verifier_.check();
  }

  Plugin& plugin_;
  Team& team_;
  Verifier& verifier_;
  const OpInfo& op_;
  bool cold_;
  const Sampling& sampling_;
  Yardstick* yardstick_;
  Execution execution_;
  Series series_;
  double spent_ = 0;
  std::optional<double> last_compute_;
};

}  // namespace

Series take_samples(Plugin& plugin, Team& team, Verifier& verifier, const Case& c,
                    const Sampling& sampling, Yardstick* yardstick) {
  return Sampler(plugin, team, verifier, c, sampling, yardstick).run();
}

}  // namespace vbench
