// The hip backend: the cuda backend's kernels on AMD's GPUs, or on NVIDIA's through HIP's headers.
#include "device/device_backend.hpp"
#include "kernel.hpp"

namespace vbench::hip {
namespace {

#ifdef __HIP_PLATFORM_AMD__
constexpr bool is_for_amd = true;
#else
constexpr bool is_for_amd = false;
#endif

// These have HBM2, which makes two transfers a clock. Others report clocks that mean other things.
double peak_of(const hipDeviceProp_t& gpu) {
  const std::string_view architecture = gpu.gcnArchName;
  const bool is_known =
      std::ranges::any_of(std::array{"gfx906", "gfx908", "gfx90a"},
                          [&](const char* known) { return architecture.starts_with(known); });
  return is_known ? 2.0 * gpu.memoryClockRate * gpu.memoryBusWidth / 8 / 1e6 : 0;
}

Device device_at(int index) {
  hipDeviceProp_t gpu{};
  VBENCH_HIP(hipGetDeviceProperties(&gpu, index));
  const auto count = [](auto value) { return static_cast<unsigned>(value); };
  return {.name = gpu.name[0] != '\0' ? gpu.name : gpu.gcnArchName,
          .pci_bus_id =
              pci_bus_id_of(count(gpu.pciDomainID), count(gpu.pciBusID), count(gpu.pciDeviceID), 0),
          .memory_bytes = gpu.totalGlobalMem,
          .l2_bytes = count(gpu.l2CacheSize),
          .peak_gbs = peak_of(gpu),
          .clock_mhz = count(gpu.clockRate / 1000),
          .multiprocessors = count(gpu.multiProcessorCount),
          .threads_per_multiprocessor = count(gpu.maxThreadsPerMultiProcessor),
          .max_block = count(gpu.maxThreadsPerBlock),
          .max_grid_x = count(gpu.maxGridSize[0]),
          .max_grid_y = count(gpu.maxGridSize[1]),
          .platform = is_for_amd ? "ROCm" : "HIP over CUDA"};
}

class Hip final : public Runtime {
 public:
  static Description describe() {
    return {.name = "hip",
            .summary = is_for_amd ? "HIP, on AMD's GPUs" : "HIP over CUDA",
            .axes = {"block", "device"},
            .variants = {{"tuned"}, {"naive"}, {"grid-stride", {"grid"}}},
            .transfers = {"pinned", "pageable"},
            .version_notes = {"driver", "hip_runtime"},
            .reach = is_for_amd ? Reach::native : Reach::portable};
  }

  std::vector<Device> find_devices(Notes& system) override {
    int count = 0;
    if (const hipError_t error = hipGetDeviceCount(&count); error != hipSuccess || count == 0) {
      throw Skipped(std::string("HIP sees no GPU (") + hipGetErrorName(error) + "); " +
                    (is_for_amd ? "run on a node with an AMD GPU, and check rocminfo, the access "
                                  "to /dev/kfd and HIP_VISIBLE_DEVICES"
                                : "check nvidia-smi and CUDA_VISIBLE_DEVICES"));
    }
    int version = 0;
    VBENCH_HIP(hipRuntimeGetVersion(&version));
    system.set("hip_runtime", std::to_string(version));
    system.set("hip_architectures", VBENCH_HIP_ARCHITECTURES);
    std::vector<Device> devices;
    for (int index = 0; index < count; ++index) devices.push_back(device_at(index));
    return devices;
  }

  DeviceMemory* start(std::size_t position, const Device& device) override {
    device_ = &device;
    VBENCH_HIP(hipSetDevice(static_cast<int>(position)));
    return &stream_.emplace(device.numa_node);
  }

  void build(const Case& c) override { build_kernel(c); }

  std::unique_ptr<Kernel> load(const Work& work) override {
    return load_kernel(work, *device_, *stream_);
  }

 private:
  const Device* device_ = nullptr;
  std::optional<Stream> stream_;
};

}  // namespace
}  // namespace vbench::hip

VBENCH_BACKEND(vbench::BackendOver<vbench::hip::Hip>)
