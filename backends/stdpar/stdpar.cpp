// The stdpar backend: the standard's parallel algorithms, which oneTBB runs on the CPU.
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>
#include <tbb/version.h>

#include "cpu/instruction_set.hpp"
#include "device/device_backend.hpp"
#include "device/module_kernel.hpp"
#include "device/module_recipe.hpp"
#include "device/shapes.hpp"

namespace vbench {
namespace {

constexpr InstructionSet baseline{"baseline", ""};
constexpr InstructionSet instruction_sets[] = {VBENCH_INSTRUCTION_SETS baseline};

// Each variant is built as the native backend's of that name is, or the flags would pass for the
// model's cost.
std::span<const InstructionSet> sets_of(const Case& c) {
  if (c.variant == "naive") return {&baseline, 1};
  return instruction_sets;
}

Recipe recipe_for(const Case& c, const InstructionSet& set) {
  Recipe recipe = module_recipe(c, "VBENCH_CXX", relaxed_math, "install g++ and libtbb-dev");
  if (set.name == baseline.name) return recipe;
  recipe.shipped_name += "-" + std::string(set.name);
  recipe.flags += std::string(" ") + set.flags + " -lm";
  return recipe;
}

// The standard has no say in the number of threads or their places, so this asks oneTBB.
class Threads {
 public:
  explicit Threads(const Case& c)
      : limit_(tbb::global_control::max_allowed_parallelism, c.threads),
        arena_(static_cast<int>(c.threads)),
        binder_(arena_, c) {}

  [[nodiscard]] tbb::task_arena& arena() { return arena_; }

 private:
  struct Binder final : tbb::task_scheduler_observer {
    Binder(tbb::task_arena& arena, const Case& c)
        : task_scheduler_observer(arena), cpus(c.cpus), bind_thread(c.services->bind_thread) {
      observe(!cpus.empty());
    }
    ~Binder() override { observe(false); }

    void on_scheduler_entry(bool /*is_worker*/) override {
      thread_local std::optional<std::uint32_t> bound_to;
      const std::uint32_t cpu = cpus.at(tbb::this_task_arena::current_thread_index());
      if (std::exchange(bound_to, cpu) != cpu) bind_thread(cpu);
    }

    std::vector<std::uint32_t> cpus;
    void (*bind_thread)(std::uint32_t);
  };

  tbb::global_control limit_;
  tbb::task_arena arena_;
  Binder binder_;
};

class Algorithms final : public ModuleKernel {
 public:
  Algorithms(const Work& work, const InstructionSet& set, Threads& threads)
      : ModuleKernel(work, recipe_for(work.c, set)), set_(set), threads_(threads) {}

  // Few stretches keep a thread's reads in order; more of them even out the threads' speeds.
  [[nodiscard]] std::vector<Shape> shapes() const override {
    if (case_.variant != "tuned") return {runtimes_own_shape};
    std::vector<Shape> shapes;
    for (const unsigned a_thread : {16U, 1U, 128U})
      shapes.push_back({Indexing::strided, 0, 0, a_thread * case_.threads});
    shapes.push_back(runtimes_own_shape);
    return shapes;
  }

  double run(const Shape& shape, std::uint64_t repeats) override {
    stretches_ = shape.grid_x;
    return threads_.arena().execute(
        [&] { return host_seconds([&] { launch(shape, host_totals_, nullptr); }, repeats); });
  }

  void observe(Execution& execution, Notes& details) const override {
    ModuleKernel::observe(execution, details);
    execution.threads = static_cast<unsigned>(threads_.arena().max_concurrency());
    if (case_.variant != "naive") details.set("instruction_set", std::string(set_.name));
    if (stretches_ > 0) details.set("stretches", stretches_);
  }

 private:
  const InstructionSet& set_;
  Threads& threads_;
  unsigned stretches_ = 0;
};

class StandardParallelism final : public Runtime {
 public:
  static Description describe() {
    return {.name = "stdpar",
            .summary = "Standard C++ parallel algorithms, on the CPU",
            .axes = {"threads"},
            .variants = {{"tuned"}, {"naive"}, {"simd"}},
            .version_notes = {"tbb"},
            .reach = Reach::portable,
            .textbook = "simd"};
  }

  std::vector<Device> find_devices(Notes& system) override {
    choose_instruction_set(system);
    system.set("tbb", TBB_runtime_version());
    return {{.name = "the host", .is_gpu = false, .platform = "oneTBB"}};
  }

  DeviceMemory* start(std::size_t /*position*/, const Device& /*device*/) override {
    return nullptr;
  }

  // The node that runs it may have another CPU.
  void build(const Case& c) override {
    for (const InstructionSet& set : sets_of(c)) build_module(c, recipe_for(c, set));
  }

  // A worker keeps to one number of threads.
  std::unique_ptr<Kernel> load(const Work& work) override {
    if (!threads_) threads_.emplace(work.c);
    return std::make_unique<Algorithms>(work, chosen_among(sets_of(work.c)), *threads_);
  }

 private:
  std::optional<Threads> threads_;
};

}  // namespace
}  // namespace vbench

VBENCH_BACKEND(vbench::BackendOver<vbench::StandardParallelism>)
