#include "loop_runner.hpp"

#include "loops/module.hpp"

namespace vbench {

namespace embedded {
extern const std::string_view openacc_loop;
}

namespace acc {

static Recipe recipe_for(const Case& c) {
  return {"openacc",
          embedded::openacc_loop,
          VBENCH_ACC_PROGRAM,
          "VBENCH_OPENACC_COMPILER",
          std::string(VBENCH_ACC_LOOP_FLAGS) + (has_fast_math(c) ? VBENCH_ACC_FAST_MATH : ""),
          "install g++ and gcc-offload-nvptx, or load the OpenACC compiler's module"};
}

void LoopRunner::build(const Case& c) { build_module(c, recipe_for(c)); }

LoopRunner::LoopRunner(const Case& c, const Arrays& host, vbench_phases phases)
    : regions_(reinterpret_cast<LoopRegions*>(const_cast<void*>(load_module(c, recipe_for(c))))),
      shapes_(c.arrays()),
      host_(host),
      totals_(host[c.totals_array()]),
      phases_(phases),
      data_(data_of(c, host)) {}

// A data clause must name each array, so these calls do what its copyin, copyout and copy would.
void LoopRunner::run(const Region& region) {
  const bool copies = phases_ == VBENCH_COMPUTE_MOVES_DATA;
  for (const ArrayShape& shape : shapes_) {
    std::byte* const array = host_[shape.array];
    if (copies) create_on_device(array, shape.bytes());
    if (copies && shape.is_read()) update_device(array, shape.bytes());
    data_.arrays[static_cast<std::size_t>(shape.array)] = address_on_device(array);
  }
  regions_({&data_, region.n, totals_, region.style, region.vector_length,
            static_cast<int>(region.gangs)});
  for (const ArrayShape& shape : shapes_) {
    if (copies && shape.is_written()) update_host(host_[shape.array], shape.bytes());
    if (copies) delete_on_device(host_[shape.array], shape.bytes());
  }
}

}  // namespace acc
}  // namespace vbench
