// Builds and loads the CPU kernels of a loop.
#pragma once

#include <vbench/case.hpp>

#include "cpu/kernels.hpp"

namespace vbench {

// For the instruction set that the built-in ops use.
SimdKernel tuned_kernel_of_loop(const Case& c);
TextbookLoops textbook_of_loop(const Case& c);
// For each instruction set that a node may have.
void build_cpu_loop(const Case& c);

}  // namespace vbench
