// Launches the kernels of kernels.cl.
#pragma once

#include "buffers.hpp"

namespace vbench::opencl {

struct Target {
  cl::Device handle;
  const Device& device;
  Buffers& buffers;
  bool has_fine_clock;
};

// Compiles its program, unless this process has done so. Throws Skipped with the compiler's error.
std::unique_ptr<Kernel> load_kernel(const Work& work, const Target& target,
                                    std::map<std::string, cl::Program>& programs);

}  // namespace vbench::opencl
