// The thrust backend: what the library gives with no tuning.
#include "cuda/gpu_backend.hpp"
#include "cuda/host_buffers.hpp"
#include "job.hpp"

namespace vbench {
namespace {

class Thrust final : public GpuBackend {
 public:
  static Description describe() {
    return {.name = "thrust",
            .summary = "Thrust's transform and transform_reduce",
            .ops = names_of(known_ops),
            .axes = {"cache", "device"},
            .transfers = {"pinned", "pageable"},
            .gains = {usual_gains::pinning()},
            .version_notes = {"driver", "cuda_runtime"},
            .runs_loops = true};
  }

  void build(const Case& c) override { ThrustJob::build_loop(c); }

  void prepare(const Case& c) override {
    start_case(c);
    job_.reset();
    require_device_memory(c.held_bytes(), 0);
    host_.prepare(c, device(), c.transfer == "pinned");
    if (c.loop) job_ = ThrustJob::of_loop(c, device(), host_.arrays());
    try {
      if (!c.loop) job_ = ThrustJob::make(c, host_.arrays());
    } catch (const std::runtime_error& error) {
      // Filling the vectors is the first launch.
      throw Refused(
          std::string(error.what()) +
          "; if this GPU is not among the build's, rebuild with -DCMAKE_CUDA_ARCHITECTURES=native");
    }
  }

  View view(Array array) override { return whole_view(host_.arrays(), array, case_); }

  double upload() override {
    return timed("upload", [this] { job_->upload(); });
  }

  double compute(std::uint64_t repeats) override {
    return timed("compute", [&] {
      for (std::uint64_t i = 0; i < repeats; ++i) job_->compute();
    });
  }

  // transform_reduce has already brought its result to the host.
  double download() override {
    if (case_.writes_arrays()) return timed("download", [this] { job_->download(); });
    job_->download();
    return 0;
  }

  Execution observe(Notes& details) override {
    host_.observe(details);
    return GpuBackend::observe(details);
  }

 private:
  [[nodiscard]] cudaStream_t stream() const override { return nullptr; }
  void spoil_device_output() override {
    timed("reset", [this] { job_->reset(); });
  }

  HostBuffers host_;
  std::unique_ptr<ThrustJob> job_;
};

}  // namespace
}  // namespace vbench

VBENCH_BACKEND(vbench::Thrust)
