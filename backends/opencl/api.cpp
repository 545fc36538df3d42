#include "api.hpp"

#include <vbench/errors.hpp>

namespace vbench::opencl {

void rethrow(const cl::Error& error) {
  const std::string what =
      std::string(error.what()) + " failed with OpenCL's error " + std::to_string(error.err());
  switch (error.err()) {
    // A runtime may allocate at first use, so any call can give the first of these.
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
    case CL_MAP_FAILURE:
    case CL_OUT_OF_HOST_MEMORY: throw Refused(what + ", for lack of memory; choose a smaller --n");
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
      throw Refused(what + ", since the work-group is too large; choose a smaller --block");
    case CL_OUT_OF_RESOURCES:
      throw Refused(what + ", for lack of resources; choose a smaller --block or --n");
    case CL_DEVICE_NOT_AVAILABLE:
      throw Refused(what + "; another process holds the device exclusively");
    default: throw std::runtime_error(what);
  }
}

}  // namespace vbench::opencl
