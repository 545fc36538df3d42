// The shipped CUDA kernels beside NVIDIA's libraries, on the same arrays, stream and clock.
#include <iostream>

#include "contest.hpp"
#include "cuda/kernel_backend.hpp"
#include "gpu_libraries.hpp"
#include "worker/plugin.hpp"

namespace vbench {
namespace {

// The cuda backend without its host side: the same shapes, calibration and launches.
class ResidentKernels final : public KernelBackend {
 public:
  View view(Array /*array*/) override { return {}; }

  Contender tuned(const std::string& name, const Case& c) {
    prepare(c);
    tune();
    std::cerr << contest_name(name, c) << " block=" << shape_.block_x << " packs=" << shape_.packs
              << " shared=" << shape_.shared_bytes << " grid=" << shape_.grid_x << '\n';
    return {name, [this, shape = shape_](std::uint64_t repeats) {
              shape_ = shape;
              return compute(repeats);
            }};
  }

  Contender timing(const std::string& name, const std::function<void()>& enqueue) {
    return {name, [this, enqueue](std::uint64_t repeats) {
              return timed("peer", [&] {
                for (std::uint64_t i = 0; i < repeats; ++i) enqueue();
              });
            }};
  }

  void add_libraries(std::vector<Contender>& contenders) {
    const Launch work{case_.op,
                      case_.type,
                      device_arrays_[Array::a],
                      device_arrays_[Array::b],
                      device_arrays_[info(case_.op).output],
                      nullptr,
                      case_.n,
                      0};
    for (const auto& [name, enqueue] : library_calls(work, stream()))
      contenders.push_back(timing(name, enqueue));
  }

  Contender bare_copy(void* host, std::uint64_t bytes, cudaMemcpyKind direction) {
    const bool up = direction == cudaMemcpyHostToDevice;
    void* const device = memory_.data();
    return timing("cudaMemcpy", [=, on = stream()] {
      VBENCH_CUDA(cudaMemcpyAsync(up ? device : host, up ? host : device, bytes, direction, on));
    });
  }

 private:
  [[nodiscard]] vbench_phases phases() const override { return VBENCH_SEPARATE; }

  Arrays allocate() override {
    const Layout layout(case_);
    require_device_memory(layout.bytes(), memory_.size());
    fill_on_device(memory_.reserve(layout.bytes()), layout.bytes(), 1);
    return layout.at(memory_.data());
  }

  DeviceBuffer memory_;
};

double bytes_of(const Case& c) { return static_cast<double>(c.moved_bytes()); }

void against_libraries(ResidentKernels& kernels, const ContestOptions& options,
                       const std::string& group, const Case& c) {
  if (!is_wanted(options, contest_name(group, c))) return;
  std::vector contenders{kernels.tuned("vbench", c)};
  kernels.add_libraries(contenders);
  hold_contest(contest_name(group, c), bytes_of(c), contenders);
}

void across_blocks(ResidentKernels& kernels, const ContestOptions& options, Case c) {
  if (!is_wanted(options, contest_name("blocks", c))) return;
  std::vector<Contender> contenders;
  for (const unsigned block : {32, 64, 96, 128, 192, 256, 384, 512, 768, 1024}) {
    c.block_x = block;
    contenders.push_back(kernels.tuned("block " + std::to_string(block), c));
  }
  hold_contest(contest_name("blocks", c), bytes_of(c), contenders);
}

// The plugin itself, beside copies from cudaMallocHost memory.
void against_bare_copies(ResidentKernels& kernels, const ContestOptions& options) {
  const Case c{Op::add, Type::f64, options.n, "tuned", "pinned"};
  if (!is_wanted(options, contest_name("pinned", c))) return;
  kernels.prepare(c);
  Plugin plugin(std::filesystem::read_symlink("/proc/self/exe").parent_path() /
                "../lib/vbench/libvbench_cuda.so");
  plugin.open();
  plugin.prepare(c);
  void* host = nullptr;
  VBENCH_CUDA(cudaMallocHost(&host, 2 * c.array_bytes()));
  const std::unique_ptr<void, cudaError_t (*)(void*)> owner(host, cudaFreeHost);
  for (const auto step : {VBENCH_UPLOAD, VBENCH_DOWNLOAD}) {
    const bool up = step == VBENCH_UPLOAD;
    const std::uint64_t bytes = c.array_bytes() * (up ? 2 : 1);
    const auto shipped = [&](std::uint64_t repeats) {
      double seconds = 0;
      for (std::uint64_t i = 0; i < repeats; ++i) seconds += plugin.step(step);
      return seconds;
    };
    hold_contest(
        contest_name("pinned", c) + (up ? "/upload" : "/download"), static_cast<double>(bytes),
        {{"vbench", shipped},
         kernels.bare_copy(host, bytes, up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost)});
  }
  plugin.close();
}

void run(const ContestOptions& options) {
  ResidentKernels kernels;
  details_of([&](Notes& notes) { kernels.open(notes); });
  for (const OpInfo& op : all_ops) {
    for (const TypeInfo& type : all_types) {
      if (op.op != Op::poly)
        against_libraries(kernels, options, "gpu", {op.op, type.type, options.n});
    }
  }
  for (const Op op : {Op::add, Op::copy, Op::dot, Op::sum}) {
    for (const Type type : {Type::f64, Type::f32}) {
      across_blocks(kernels, options, {op, type, options.n});
      for (std::uint64_t n = 1U << 10U; n <= 11 * options.n; n *= 4)
        against_libraries(kernels, options, "sizes", {op, type, n});
    }
  }
  against_bare_copies(kernels, options);
}

}  // namespace
}  // namespace vbench

int main(int argc, char** argv) try {
  vbench::run(vbench::start_contests(argc, argv));
} catch (const vbench::Skipped& lack) {
  std::cerr << "skipped: " << lack.what() << '\n';
  return 77;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
