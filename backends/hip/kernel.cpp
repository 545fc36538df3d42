#include "kernel.hpp"

#include "device/identities.hpp"
#include "device/module_kernel.hpp"
#include "device/module_recipe.hpp"
#include "device/shapes.hpp"
#include "launching.hpp"

namespace vbench::hip {
namespace {

Recipe recipe_for(const Case& c) {
#ifdef __HIP_PLATFORM_AMD__
  return module_recipe(c, "VBENCH_HIPCC", relaxed_math, "install hipcc, or load ROCm's module");
#else
  return module_recipe(c, "VBENCH_NVCC", " --use_fast_math",
                       "install the CUDA toolkit and HIP's headers");
#endif
}

class Launches final : public ModuleKernel {
 public:
  Launches(const Work& work, const Device& device, Stream& stream)
      : ModuleKernel(work, recipe_for(work.c)),
        stream_(stream),
        shapes_(candidate_shapes(work.c, device)) {
    if (!case_.reduces()) return;
    const std::string identities = identities_of(case_);
    for (Allocation* totals : {&totals_, &next_totals_}) {
      *totals = stream_.allocate(identities.size());
      stream_.copy_to_device(totals->get(), identities.data(), identities.size());
    }
    stream_.finish();
  }

  [[nodiscard]] std::vector<Shape> shapes() const override { return shapes_; }

  double run(const Shape& shape, std::uint64_t repeats) override {
    VBENCH_HIP(hipEventRecord(start_.get(), stream_.handle()));
    for (std::uint64_t step = 0; step < repeats; ++step) {
      std::swap(totals_, next_totals_);
      Launching launching{stream_.handle(), next_totals_.get(), hipSuccess};
      launch(shape, totals_.get(), &launching);
      check(launching.error, "the kernel's launch");
    }
    VBENCH_HIP(hipEventRecord(stop_.get(), stream_.handle()));
    VBENCH_HIP(hipEventSynchronize(stop_.get()));
    float milliseconds = 0;
    VBENCH_HIP(hipEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return milliseconds / 1e3;
  }

  bool fetch_totals() override {
    stream_.copy_to_host(host_totals_, totals_.get(), case_.totals_bytes());
    stream_.finish();
    return true;
  }

  void observe(Execution& execution, Notes& details) const override {
    ModuleKernel::observe(execution, details);
    execution.device_clock = 1;
  }

 private:
  Stream& stream_;
  std::vector<Shape> shapes_;
  Owned<hipEvent_t> start_ = make_event();
  Owned<hipEvent_t> stop_ = make_event();
  Allocation totals_;
  Allocation next_totals_;
};

}  // namespace

void build_kernel(const Case& c) { build_module(c, recipe_for(c)); }

std::unique_ptr<Kernel> load_kernel(const Work& work, const Device& device, Stream& stream) {
  return std::make_unique<Launches>(work, device, stream);
}

}  // namespace vbench::hip
