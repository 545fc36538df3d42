#include "devices.hpp"

#include <climits>

namespace vbench::opencl {
namespace {

bool has_extension(const cl::Device& device, const char* name) {
  return device.getInfo<CL_DEVICE_EXTENSIONS>().find(name) != std::string::npos;
}

template <class Value>
Value query(const cl::Device& device, cl_device_info name) {
  Value value{};
  clGetDeviceInfo(device(), name, sizeof value, &value, nullptr);
  return value;
}

// By the standard extension, or else by the vendor's older one.
std::string pci_bus_id(const cl::Device& device) {
  if (has_extension(device, "cl_khr_pci_bus_info")) {
    const auto at = query<cl_device_pci_bus_info_khr>(device, CL_DEVICE_PCI_BUS_INFO_KHR);
    return pci_bus_id_of(at.pci_domain, at.pci_bus, at.pci_device, at.pci_function);
  }
  if (has_extension(device, "cl_amd_device_attribute_query")) {
    const auto topology = query<std::array<unsigned char, 24>>(device, CL_DEVICE_TOPOLOGY_AMD);
    return pci_bus_id_of(0, topology[21], topology[22], topology[23]);
  }
  return {};
}

// AMD gives the architecture, such as gfx90a, for the name.
std::string name_of(const cl::Device& device) {
  const auto board = has_extension(device, "cl_amd_device_attribute_query")
                         ? query<std::array<char, 256>>(device, CL_DEVICE_BOARD_NAME_AMD)
                         : std::array<char, 256>{};
  return board[0] != '\0' ? board.data() : device.getInfo<CL_DEVICE_NAME>();
}

}  // namespace

std::vector<cl::Device> usable_devices(Notes& system) {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) throw;
  }
  std::vector<cl::Device> usable;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    try {
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    } catch (const cl::Error& error) {
      system.warn("the OpenCL platform " + platform.getInfo<CL_PLATFORM_NAME>() +
                  " is left out, since it answers with error " + std::to_string(error.err()));
    }
    std::erase_if(devices, [](const cl::Device& device) {
      return device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE ||
             device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE;
    });
    usable.insert(usable.end(), devices.begin(), devices.end());
  }
  return usable;
}

Device describe(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return {.name = name_of(device),
          .pci_bus_id = pci_bus_id(device),
          .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
          .l2_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(),
          .clock_mhz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>(),
          .multiprocessors = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
          .max_block = static_cast<unsigned>(
              std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                       device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().front())),
          .max_grid_x = INT_MAX,
          .is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0,
          .has_f64 = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
          .largest_allocation = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          .platform = platform.getInfo<CL_PLATFORM_NAME>()};
}

}  // namespace vbench::opencl
