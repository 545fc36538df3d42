// The sycl backend: SYCL 2020, with allocations on the device and explicit copies.
#include <climits>
#include <sycl/sycl.hpp>

#include "device/device_backend.hpp"
#include "device/module_kernel.hpp"
#include "device/shapes.hpp"
#include "recipe.hpp"

namespace vbench {
namespace {

namespace about = sycl::info::device;

Device describe(const sycl::device& handle) {
  Device device{.name = handle.get_info<about::name>(),
                .memory_bytes = handle.get_info<about::global_mem_size>(),
                .l2_bytes = handle.get_info<about::global_mem_cache_size>(),
                .clock_mhz = handle.get_info<about::max_clock_frequency>(),
                .multiprocessors = handle.get_info<about::max_compute_units>(),
                .max_block = static_cast<unsigned>(handle.get_info<about::max_work_group_size>()),
                .max_grid_x = INT_MAX,
                .is_gpu = !handle.is_cpu(),
                .has_f64 = handle.has(sycl::aspect::fp64),
                .largest_allocation = handle.get_info<about::max_mem_alloc_size>(),
                .platform = handle.get_platform().get_info<sycl::info::platform::name>()};
#ifdef SYCL_EXT_INTEL_DEVICE_INFO
  if (handle.has(sycl::aspect::ext_intel_pci_address)) {
    device.pci_bus_id = handle.get_info<sycl::ext::intel::info::device::pci_address>();
    for (char& c : device.pci_bus_id) c = static_cast<char>(std::toupper(c));
  }
#endif
  return device;
}

// SYCL drops the errors of running commands, unless a handler throws them.
void rethrow_first(const sycl::exception_list& errors) {
  if (errors.size() > 0) std::rethrow_exception(*errors.begin());
}

class Queue final : public DeviceMemory {
 public:
  explicit Queue(const sycl::device& device)
      : handle(device, rethrow_first, sycl::property::queue::in_order{}) {}

  // The first touch, which places a CPU's pages, is the device's own.
  Allocation allocate(std::uint64_t bytes) override {
    Allocation memory = owned(sycl::malloc_device(bytes, handle), bytes);
    handle.memset(memory.get(), 0, bytes).wait_and_throw();
    return memory;
  }
  Allocation allocate_pinned(std::uint64_t bytes, const vbench_services& /*services*/) override {
    Allocation memory = owned(sycl::malloc_host(bytes, handle), bytes);
    touch_pages(static_cast<std::byte*>(memory.get()), bytes);
    return memory;
  }
  void copy_to_device(void* device, const void* host, std::uint64_t bytes) override {
    handle.memcpy(device, host, bytes);
  }
  void copy_to_host(void* host, void* device, std::uint64_t bytes) override {
    handle.memcpy(host, device, bytes);
  }
  void set_every_bit(void* device, std::uint64_t bytes) override {
    handle.memset(device, 0xff, bytes);
  }
  void finish() override { handle.wait_and_throw(); }

  sycl::queue handle;

 private:
  Allocation owned(void* memory, std::uint64_t bytes) {
    if (memory == nullptr)
      throw Refused("SYCL cannot allocate " + std::to_string(bytes) +
                    " bytes; choose a smaller --n");
    return {memory, [this](void* each) { sycl::free(each, handle); }};
  }
};

constexpr unsigned compiled_packs = 2;

// A GPU's shapes are several times slower there, and one run of them can use up calibration's time.
std::vector<Shape> shapes_on_cpu(const Case& c, const Device& device) {
  if (!c.reduces()) return {runtimes_own_shape};
  Shape stretches = cpu_shapes(c, device).front();
  stretches.packs = compiled_packs;
  return {stretches, runtimes_own_shape};
}

std::vector<Shape> shapes_for(const Case& c, const Device& device) {
  if (c.variant == "naive") return {runtimes_own_shape};
  if (!device.is_gpu && c.block_x == 0) return shapes_on_cpu(c, device);
  std::vector<Shape> shapes = candidate_shapes(c, device);
  std::erase_if(shapes, [](const Shape& shape) {
    return shape.indexing != Indexing::packed || shape.packs != compiled_packs ||
           shape.shared_bytes > 0;
  });
  if (c.block_x == 0) shapes.push_back(runtimes_own_shape);
  return shapes;
}

class Kernels final : public ModuleKernel {
 public:
  Kernels(const Work& work, const Device& device, Queue& queue)
      : ModuleKernel(work, sycl_recipe(work.c)),
        queue_(queue),
        shapes_(shapes_for(work.c, device)),
        totals_(case_.reduces() ? queue.allocate(case_.totals_bytes()) : nullptr) {}

  [[nodiscard]] std::vector<Shape> shapes() const override { return shapes_; }

  double run(const Shape& shape, std::uint64_t repeats) override {
    constexpr std::uint64_t longest_queue = 4096;  // a runtime holds every command in memory
    try {
      return host_seconds([&] {
        for (std::uint64_t step = 1; step <= repeats; ++step) {
          launch(shape, totals_.get(), &queue_.handle);
          if (step == repeats || step % longest_queue == 0) queue_.finish();
        }
      });
    } catch (const sycl::exception& error) {
      if (error.code() != sycl::errc::nd_range) throw;
      throw Refused(std::string(error.what()) + "; choose a smaller --block");
    }
  }

  bool fetch_totals() override {
    queue_.copy_to_host(host_totals_, totals_.get(), case_.totals_bytes());
    queue_.finish();
    return true;
  }

 private:
  Queue& queue_;
  std::vector<Shape> shapes_;
  Allocation totals_;
};

std::map<std::string, std::string> worker_environment() {
  const std::string library = VBENCH_PRELOAD;
  if (library.empty()) return {};
  return {{"LD_PRELOAD", library}};
}

class Sycl final : public Runtime {
 public:
  static Description describe() {
    return {.name = "sycl",
            .summary = "SYCL 2020 with device allocations",
            .axes = {"device", "device-kind"},
            .variants = {{"tuned", {"block"}}, {"naive"}},
            .transfers = {"pinned", "pageable"},
            .launcher = {.environment = worker_environment()},
            .version_notes = {"sycl_drivers"},
            .reach = Reach::portable};
  }

  std::vector<Device> find_devices(Notes& system) override {
    std::vector<Device> devices;
    std::string drivers;
    for (const sycl::device& handle : sycl::device::get_devices()) {
      if (handle.is_accelerator() || !handle.has(sycl::aspect::usm_device_allocations)) continue;
      handles_.push_back(handle);
      devices.push_back(vbench::describe(handle));
      note_driver(devices.back(), handle.get_info<about::driver_version>(), drivers);
    }
    if (devices.empty()) {
      throw Skipped("SYCL sees no device; " + remedy_for_no(true) + ", or " + remedy_for_no(false));
    }
    system.set("sycl_drivers", drivers);
    return devices;
  }

  [[nodiscard]] std::string remedy_for_no(bool gpu) const override {
    return gpu ? "install the GPU's Level Zero driver or DPC++'s adapter for it, and check sycl-ls"
               : "install Intel's OpenCL runtime for CPUs";
  }

  DeviceMemory* start(std::size_t position, const Device& device) override {
    device_ = &device;
    return &queue_.emplace(handles_.at(position));
  }

  void build(const Case& c) override { build_module(c, sycl_recipe(c)); }

  std::unique_ptr<Kernel> load(const Work& work) override {
    return std::make_unique<Kernels>(work, *device_, *queue_);
  }

 private:
  std::vector<sycl::device> handles_;
  const Device* device_ = nullptr;
  std::optional<Queue> queue_;
};

}  // namespace
}  // namespace vbench

VBENCH_BACKEND(vbench::BackendOver<vbench::Sycl>)
