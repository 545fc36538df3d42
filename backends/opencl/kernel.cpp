#include "kernel.hpp"

#include "device/as_loop.hpp"
#include "device/shapes.hpp"
#include "loops/module.hpp"
#include "source.hpp"

namespace vbench::opencl {
namespace {

// Without the last option, a float's division and root may be three units off.
std::string options_for(const Case& c, const cl::Device& device) {
  if (has_fast_math(c)) return "-w -cl-mad-enable -cl-no-signed-zeros -cl-finite-math-only";
  const bool can_round =
      (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  return can_round ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
}

cl::Program compile(const std::string& source, const std::string& options, const Target& target) {
  cl::Program program(target.buffers.context, source);
  try {
    program.build(options.c_str());
  } catch (const cl::BuildError& error) {
    const std::string log = error.getBuildLog().empty() ? "" : error.getBuildLog().front().second;
    const std::string from_error = log.substr(std::min(log.find("error"), log.size()), 300);
    throw Skipped(target.device.platform + " could not compile the kernel: " +
                  from_error.substr(0, from_error.find('\n')) + "; try another --device");
  }
  return program;
}

class LoopKernel final : public Kernel {
 public:
  LoopKernel(const Work& work, const Target& target, const cl::Program& program,
             double compiling_seconds)
      : case_(work.c),
        host_totals_(work.totals),
        target_(target),
        compiling_seconds_(compiling_seconds),
        kernels_{{0, cl::Kernel(program, "flat")}} {
    for (unsigned packs = 1; case_.variant == "tuned" && packs <= 4; packs *= 2)
      kernels_[packs] = cl::Kernel(program, ("packed" + std::to_string(packs)).c_str());
    choose_shapes();
    std::string scalars = as_loop(case_).loop->scalars;
    scalars.resize(std::max(scalars.size(), sizeof(double)));
    scalars_ = cl::Buffer(context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, scalars.size(),
                          scalars.data());
    if (case_.reduces()) prepare_join(program);
    for (auto& [packs, kernel] : kernels_) set_common_arguments(kernel, work.arrays);
  }

  [[nodiscard]] std::vector<Shape> shapes() const override { return shapes_; }

  double run(const Shape& shape, std::uint64_t repeats) override {
    return checked([&] {
      cl::Event first;
      cl::Event last;
      const double by_host = host_seconds([&] { enqueue_and_wait(shape, repeats, first, last); });
      if (!target_.has_fine_clock) return by_host;
      return 1e-9 * static_cast<double>(last.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                        first.getProfilingInfo<CL_PROFILING_COMMAND_START>());
    });
  }

  bool fetch_totals() override {
    target_.buffers.copy_to_host(host_totals_, &totals_, case_.totals_bytes());
    target_.buffers.finish();
    return true;
  }

  void observe(Execution& execution, Notes& details) const override {
    execution.device_clock = target_.has_fine_clock ? 1 : 0;
    details.set("driver_version", target_.handle.getInfo<CL_DRIVER_VERSION>());
    details.set("setup_seconds/compiling", compiling_seconds_);
  }

 private:
  [[nodiscard]] const cl::Context& context() const { return target_.buffers.context; }
  cl::Kernel& kernel_for(const Shape& shape) {
    return kernels_.at(shape.indexing == Indexing::flat ? 0 : shape.packs);
  }
  [[nodiscard]] std::size_t largest_group(const cl::Kernel& kernel) const {
    return kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(target_.handle);
  }

  // A kernel that was compiled for a --block has that size, whatever limit it gives.
  void choose_shapes() {
    Device limits = target_.device;
    for (const auto& [packs, kernel] : kernels_) {
      if (case_.block_x == 0)
        limits.max_block = std::min<std::size_t>(limits.max_block, largest_group(kernel));
    }
    shapes_ = limits.is_gpu ? candidate_shapes(case_, limits) : cpu_shapes(case_, limits);
  }

  void prepare_join(const cl::Program& program) {
    const unsigned groups = std::ranges::max(shapes_, {}, &Shape::grid_x).grid_x;
    partials_ = cl::Buffer(context(), CL_MEM_READ_WRITE, groups * case_.totals_bytes());
    totals_ = cl::Buffer(context(), CL_MEM_READ_WRITE, case_.totals_bytes());
    join_ = cl::Kernel(program, "join_partials");
    join_group_ = std::min<std::size_t>({256, largest_group(join_), target_.device.max_block});
    join_.setArg(0, partials_);
    join_.setArg(2, totals_);
    join_.setArg(3, cl::Local(join_group_ * info(case_.type).size));
  }

  void set_common_arguments(cl::Kernel& kernel, const Arrays& arrays) {
    cl_uint argument = 0;
    for (const ArrayShape& shape : case_.arrays())
      kernel.setArg(argument++, buffer_at(arrays[shape.array]));
    kernel.setArg(argument++, scalars_);
    kernel.setArg(argument++, cl_ulong{case_.n});
    kernel.setArg(argument++, case_.reduces() ? partials_ : scalars_);
    room_argument_ = argument;
  }

  cl::Kernel& shaped_kernel(const Shape& shape) {
    cl::Kernel& kernel = kernel_for(shape);
    const std::size_t for_totals = (case_.reduces() ? shape.block_x : 1) * info(case_.type).size;
    kernel.setArg(room_argument_, cl::Local(std::max<std::size_t>(for_totals, shape.shared_bytes)));
    if (shape.indexing == Indexing::packed)
      kernel.setArg(room_argument_ + 1, static_cast<cl_uint>(tiles_a_block(shape, case_)));
    if (case_.reduces()) join_.setArg(1, cl_uint{shape.grid_x});
    return kernel;
  }

  void enqueue_and_wait(const Shape& shape, std::uint64_t repeats, cl::Event& first,
                        cl::Event& last) {
    constexpr std::uint64_t longest_queue = 4096;  // a runtime holds every command in memory
    const cl::CommandQueue& queue = target_.buffers.queue;
    const cl::Kernel& kernel = shaped_kernel(shape);
    const cl::NDRange items(std::size_t{shape.grid_x} * shape.block_x);
    for (std::uint64_t step = 1; step <= repeats; ++step) {
      cl::Event* const ending = step == repeats ? &last : nullptr;
      cl::Event* const own = step == 1 ? &first : case_.reduces() ? nullptr : ending;
      queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, shape.block_x, nullptr, own);
      if (case_.reduces())
        queue.enqueueNDRangeKernel(join_, cl::NullRange, join_group_, join_group_, nullptr, ending);
      if (step % longest_queue == 0) queue.finish();
    }
    queue.finish();
    if (last() == nullptr) last = first;
  }

  const Case& case_;
  void* host_totals_;
  Target target_;
  double compiling_seconds_;
  std::map<unsigned, cl::Kernel> kernels_;  // by packs; 0 is `flat`
  std::vector<Shape> shapes_;
  cl_uint room_argument_ = 0;
  cl::Buffer scalars_;
  cl::Buffer partials_;
  cl::Buffer totals_;
  cl::Kernel join_;
  std::size_t join_group_ = 0;
};

}  // namespace

// Every OpenCL program compiles at its start, so a cold start pays for this.
std::unique_ptr<Kernel> load_kernel(const Work& work, const Target& target,
                                    std::map<std::string, cl::Program>& programs) {
  return checked([&] {
    const std::string source = source_of(as_loop(work.c), work.c.arrays());
    const std::string options = options_for(work.c, target.handle);
    cl::Program& program = programs[options + source];
    const double seconds = host_seconds([&] {
      if (program() == nullptr) program = compile(source, options, target);
    });
    return std::make_unique<LoopKernel>(work, target, program, seconds);
  });
}

}  // namespace vbench::opencl
