// A loop in OpenCL C: the definitions that kernels.cl needs, and then that file.
#pragma once

#include <vbench/case.hpp>

namespace vbench::opencl {

// The case must have a loop. Its kernels start with a parameter for each of `arrays`.
std::string source_of(const Case& looped, const std::vector<ArrayShape>& arrays);

}  // namespace vbench::opencl
