#include "kernel.hpp"

#include "device/module_kernel.hpp"
#include "device/module_recipe.hpp"
#include "device/shapes.hpp"

namespace vbench::target {
namespace {

Recipe recipe_for(const Case& c) {
  Recipe recipe =
      module_recipe(c, "VBENCH_OPENMP_TARGET_COMPILER", relaxed_math,
                    "install the compiler that built this backend with its offload tools");
  // With GCC, each region takes as many registers as the greediest of its module, and starts fewer
  // teams for it. Beside the tuned regions, the textbook's would not run as it does in a program.
  if (c.variant == "naive") {
    recipe.shipped_name += "-plain";
    recipe.flags += " -DVBENCH_PLAIN_REGIONS_ALONE";
  }
  return recipe;
}

std::vector<Shape> shapes_on_gpu(const Case& c, const Target& target) {
  constexpr unsigned most_warps = 8;  // that GCC starts in a team
  // GCC gives each warp a stack, and allocates them anew for each region past so many.
  constexpr unsigned warps_with_lasting_stacks = 1024;
  const unsigned lanes = target.offload.lanes_a_thread;
  const auto asked = static_cast<unsigned>(c.block_x * c.block_y);
  if (asked > target.device.max_block || asked % lanes != 0) {
    throw Refused("a team of " + std::to_string(asked) + " threads is not possible; choose a " +
                  "--block up to " + std::to_string(target.device.max_block) +
                  (lanes > 1 ? ", in whole warps of " + std::to_string(lanes) : ""));
  }
  std::vector<Shape> shapes;
  for (const unsigned block : asked != 0  ? std::vector{asked}
                              : lanes > 1 ? std::vector{lanes, most_warps * lanes}
                                          : std::vector{256U, 128U, 512U}) {
    const std::uint64_t resident = std::uint64_t{std::max(target.device.multiprocessors, 1U)} *
                                   target.device.threads_per_multiprocessor / block;
    const auto grids =
        lanes > 1
            ? std::vector<std::uint64_t>{warps_with_lasting_stacks * lanes / block, resident / 2}
        : c.reduces() ? std::vector{resident, 4 * resident}
                      : std::vector{1024 * resident, 8 * resident};
    for (const unsigned packs : {4U, 2U}) {
      for (const std::uint64_t grid : grids) {
        const std::uint64_t tiles = (c.array_bytes() - 1) / (block * packs * pack_bytes) + 1;
        shapes.push_back(
            {Indexing::packed, block, 1, static_cast<unsigned>(std::min(grid, tiles)), 1, packs});
      }
    }
  }
  return shapes;
}

class Regions final : public ModuleKernel {
 public:
  Regions(const Work& work, const Target& target)
      : ModuleKernel(work, recipe_for(work.c)), target_(target) {
    if (case_.variant == "naive") return;
    if (target.device.is_gpu) {
      shapes_ = shapes_on_gpu(case_, target);
    } else {
      shapes_.insert(shapes_.begin(), {Indexing::packed, 0, 0, 1, 1, 4});
    }
  }

  [[nodiscard]] std::vector<Shape> shapes() const override { return shapes_; }

  // A region's results are on the host when it ends.
  double run(const Shape& shape, std::uint64_t repeats) override {
    Shape in_threads = shape;
    in_threads.block_x = target_.device.is_gpu
                             ? shape.block_x / target_.offload.lanes_a_thread
                             : static_cast<unsigned>(target_.offload.host_threads());
    // GCC gives each warp one stretch of the lanes, so they stride, to stay near one another.
    if (target_.device.is_gpu && target_.offload.lanes_a_thread > 1 &&
        shape.indexing == Indexing::packed)
      in_threads.indexing = Indexing::strided;
    return host_seconds([&] { launch(in_threads, host_totals_, &target_.number); }, repeats);
  }

 private:
  Target target_;
  std::vector<Shape> shapes_{runtimes_own_shape};
};

}  // namespace

void build_kernel(const Case& c) { build_module(c, recipe_for(c)); }

std::unique_ptr<Kernel> load_kernel(const Work& work, const Target& target) {
  return std::make_unique<Regions>(work, target);
}

}  // namespace vbench::target
