#include <map>
#include <string>

#include "cuda/launch.hpp"

static std::map<std::string, const void*> kernels;

#define VBENCH_KERNEL_DEFINED(name)                     \
  [[maybe_unused]] static const bool name##_is_listed = \
      kernels.emplace(#name, reinterpret_cast<const void*>(name)).second;

#include "cuda/loop_exports.cuh"
#include "loops/shipped.inc"

const void* vbench::shipped_kernel(const std::string& name) { return kernels.at(name); }
