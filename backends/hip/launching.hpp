// The context of a call to a module that was built from launches.cuh.
#pragma once

#include <hip/hip_runtime_api.h>

namespace vbench::hip {

struct Launching {
  hipStream_t stream;
  void* next_totals;  // a step resets those of the next, which saves a memset
  hipError_t error;
};

}  // namespace vbench::hip
