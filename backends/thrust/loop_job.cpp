#include <cstring>

#include "cuda/runtime.hpp"
#include "job.hpp"
#include "loop_call.hpp"
#include "loops/module.hpp"

namespace vbench {

namespace embedded {
extern const std::string_view thrust_loop;
}

namespace {

Recipe recipe_for(const Case& c, unsigned architecture) {
  const std::string number = std::to_string(architecture);
  return {"thrust",
          embedded::thrust_loop,
          VBENCH_NVCC,
          "VBENCH_NVCC",
          VBENCH_THRUST_FLAGS " -gencode=arch=compute_" + number + ",code=sm_" + number +
              (c.reduces() ? "" : " -DVBENCH_NO_REDUCTION") +
              (has_fast_math(c) ? " --use_fast_math" : ""),
          "install the CUDA toolkit's nvcc, or load its module",
          ".cu"};
}

class LoopJob final : public ThrustJob {
 public:
  LoopJob(const Case& c, const Device& device, const Arrays& host)
      : case_(c),
        shapes_(c.arrays()),
        host_(host),
        run_(reinterpret_cast<ThrustLoop*>(
            const_cast<void*>(load_module(c, recipe_for(c, architecture_of(device)))))),
        arrays_(Layout(c).at(memory_.reserve(Layout(c).bytes()))),
        data_(data_of(c, arrays_)) {}

  void reset() override {
    totals_.fill(~0ULL);
    for (const ArrayShape& shape : shapes_) {
      if (!shape.is_read())
        VBENCH_CUDA(cudaMemsetAsync(arrays_[shape.array], 0xff, shape.bytes(), nullptr));
    }
  }

  void upload() override {
    for (const ArrayShape& shape : shapes_) {
      if (shape.is_read()) copy(arrays_[shape.array], host_[shape.array], shape);
    }
  }

  void compute() override {
    if (const char* fault = run_(data_, case_.n, totals_.data())) throw std::runtime_error(fault);
  }

  void download() override {
    for (const ArrayShape& shape : shapes_) {
      if (shape.is_written()) copy(host_[shape.array], arrays_[shape.array], shape);
    }
    std::memcpy(host_[case_.totals_array()], totals_.data(), case_.totals_bytes());
  }

 private:
  // As thrust::copy does.
  static void copy(std::byte* to, const std::byte* from, const ArrayShape& shape) {
    VBENCH_CUDA(cudaMemcpyAsync(to, from, shape.bytes(), cudaMemcpyDefault, nullptr));
    VBENCH_CUDA(cudaStreamSynchronize(nullptr));
  }

  Case case_;
  std::vector<ArrayShape> shapes_;
  Arrays host_;
  ThrustLoop* run_;
  DeviceBuffer memory_;
  Arrays arrays_;
  element::AnyData data_;
  std::array<std::uint64_t, max_loop_totals> totals_{};
};

}  // namespace

std::unique_ptr<ThrustJob> ThrustJob::of_loop(const Case& c, const Device& device,
                                              const Arrays& host) {
  return std::make_unique<LoopJob>(c, device, host);
}

void ThrustJob::build_loop(const Case& c) {
  for (const unsigned architecture : built_architectures())
    build_module(c, recipe_for(c, architecture));
}

}  // namespace vbench
