// The opencl backend: any device of any platform, with kernels that its driver compiles.
#include <optional>

#include "device/device_backend.hpp"
#include "devices.hpp"
#include "kernel.hpp"

namespace vbench::opencl {
namespace {

class OpenCl final : public Runtime {
 public:
  static Description describe() {
    return {.name = "opencl",
            .summary = "OpenCL, on any vendor's GPU or CPU",
            .axes = {"block", "device", "device-kind"},
            .variants = {{"tuned"}, {"naive"}},
            .transfers = {"pinned", "pageable"},
            .version_notes = {"driver", "opencl_drivers"},
            .reach = Reach::portable};
  }

  std::vector<Device> find_devices(Notes& system) override {
    return checked([&] {
      handles_ = usable_devices(system);
      if (handles_.empty()) {
        throw Skipped("no OpenCL device was found; " + remedy_for_no(true) + ", or " +
                      remedy_for_no(false) + " for the CPU");
      }
      std::vector<Device> devices;
      std::string drivers;
      for (const cl::Device& handle : handles_) {
        devices.push_back(opencl::describe(handle));
        note_driver(devices.back(), handle.getInfo<CL_DRIVER_VERSION>(), drivers);
      }
      system.set("opencl_drivers", drivers);
      return devices;
    });
  }

  [[nodiscard]] std::string remedy_for_no(bool gpu) const override {
    return gpu ? "install the GPU's OpenCL driver, and see that a file in /etc/OpenCL/vendors or "
                 "OCL_ICD_VENDORS names it"
               : "install pocl-opencl-icd";
  }

  DeviceMemory* start(std::size_t position, const Device& device) override {
    constexpr std::size_t finest_nanoseconds = 1000;
    return checked([&] {
      const cl::Device& handle = handles_.at(position);
      const bool has_fine_clock =
          device.is_gpu &&
          handle.getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>() <= finest_nanoseconds;
      programs_.clear();
      buffers_.emplace(handle, has_fine_clock ? CL_QUEUE_PROFILING_ENABLE : 0);
      target_.emplace(Target{handle, device, *buffers_, has_fine_clock});
      return &*buffers_;
    });
  }

  std::unique_ptr<Kernel> load(const Work& work) override {
    return load_kernel(work, *target_, programs_);
  }

 private:
  std::vector<cl::Device> handles_;
  std::optional<Buffers> buffers_;
  std::optional<Target> target_;
  std::map<std::string, cl::Program> programs_;  // by their options and source
};

}  // namespace
}  // namespace vbench::opencl

VBENCH_BACKEND(vbench::BackendOver<vbench::opencl::OpenCl>)
