// OpenCL 1.2, which every vendor has, and its errors in vbench's terms.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

namespace vbench::opencl {

// Throws Refused where a limit is the cause, with the remedy.
[[noreturn]] void rethrow(const cl::Error& error);

template <class Calls>
decltype(auto) checked(Calls&& calls) {
  try {
    return calls();
  } catch (const cl::Error& error) {
    rethrow(error);
  }
}

}  // namespace vbench::opencl
