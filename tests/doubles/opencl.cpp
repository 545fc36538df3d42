// Preloaded in front of OpenCL's loader, this makes a real CPU device pass for another kind.
#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop
#include <dlfcn.h>
#include <unistd.h>

#include <cstring>
#include <optional>

#include "settings.hpp"

namespace {

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// Each of these has eight bytes.
std::optional<cl_ulong> pretended(cl_device_info name) {
  const auto if_set = [](const char* variable) {
    const long long value = fake(variable, -1);
    return value < 0 ? std::nullopt : std::optional<cl_ulong>(value);
  };
  switch (name) {
    case CL_DEVICE_TYPE: return fake("FAKE_GPU", 0) != 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    case CL_DEVICE_DOUBLE_FP_CONFIG: return if_set("FAKE_F64");
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return if_set("FAKE_LARGEST_ALLOCATION");
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return if_set("FAKE_LARGEST_GROUP");
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return if_set("FAKE_TICK_NANOSECONDS");
    default: return std::nullopt;
  }
}

}  // namespace

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value,
                       size_t* size) {
  const cl_int status =
      real<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, name, room, value, size);
  if (const auto instead = pretended(name); instead && status == CL_SUCCESS && value != nullptr)
    std::memcpy(value, &*instead, sizeof *instead);
  return status;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  if (fake("FAKE_CRASH", 0) != 0) std::abort();
  sleep(static_cast<unsigned>(fake("FAKE_SECONDS_TO_START", 0)));
  return real<decltype(clGetPlatformIDs)>("clGetPlatformIDs")(room, platforms, count);
}
