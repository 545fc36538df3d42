// The cuda-unified backend: the same kernels on managed memory.
#include <utility>
#include <vbench/arena.hpp>

#include "cuda/kernel_backend.hpp"

namespace vbench {
namespace {

constexpr std::uint64_t page_bytes = 4096;

cudaError_t allocate_managed(void** memory, std::size_t bytes) {
  return cudaMallocManaged(memory, bytes, cudaMemAttachGlobal);
}

// `device` is an index, or cudaCpuDeviceId.
void prefetch(const std::byte* memory, std::uint64_t bytes, int device, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  const bool to_host = device == cudaCpuDeviceId;
  const cudaMemLocation location{to_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
                                 to_host ? 0 : device};
  VBENCH_CUDA(cudaMemPrefetchAsync(memory, bytes, location, 0, stream));
#else
  VBENCH_CUDA(cudaMemPrefetchAsync(memory, bytes, device, stream));
#endif
}

class ManagedMemory final : public KernelBackend {
 public:
  static Description describe() {
    return describe_kernels("cuda-unified", "CUDA with managed memory", {"prefetch", "fault"});
  }

  View view(Array array) override {
    if (array == case_.totals_array() && case_.reduces())
      return {totals_.data(), 0, case_.combiners().size()};
    return whole_view(device_arrays_, array, case_);
  }

  // Every array starts each sample on the host, or its migration would escape the clock.
  void reset() override {
    KernelBackend::reset();
    if (!std::exchange(has_run_, true) && case_.starts_cold()) return;  // they are there already
    if (device().concurrent_managed_access) {
      timed("reset", [this] { prefetch(memory_.data(), bytes_, cudaCpuDeviceId, stream()); });
      return;
    }
    // Such a device cannot prefetch. It is idle now, so the host may write, which claims each page.
    volatile std::byte* const pages = memory_.data();
    for (std::uint64_t offset = 0; offset < bytes_; offset += page_bytes) {
      const std::byte value = pages[offset];
      pages[offset] = value;
    }
  }

  // The output goes up too, or the kernel would fault on it.
  double upload() override {
    if (!prefetches()) return 0;
    return timed("upload", [this] {
      prefetch(memory_.data(), bytes_, static_cast<int>(case_.device), stream());
    });
  }

  double download() override {
    double seconds = case_.reduces()
                         ? timed("download", [this] { download_total(totals_.data(), stream()); })
                         : 0;
    for (const ArrayShape& shape : shapes_) {
      if (shape.is_written()) seconds += bring_to_host(device_arrays_[shape.array], shape.bytes());
    }
    return seconds;
  }

  Execution observe(Notes& details) override {
    Execution execution = KernelBackend::observe(details);
    // In method 1, a batch ran after the download had taken its output to the host.
    if (prefetches() && !case_.cold_cache && !case_.loop && !case_.reduces()) execution.method = 2;
    return execution;
  }

 private:
  [[nodiscard]] bool prefetches() const { return case_.transfer == "prefetch"; }
  [[nodiscard]] vbench_phases phases() const override {
    return prefetches() ? VBENCH_SEPARATE : VBENCH_COMPUTE_MOVES_DATA;
  }

  double bring_to_host(const std::byte* output, std::uint64_t bytes) {
    if (prefetches())
      return timed("download", [&] { prefetch(output, bytes, cudaCpuDeviceId, stream()); });
    return host_seconds([&] {
      const volatile std::byte* const pages = output;
      for (std::uint64_t offset = 0; offset < bytes; offset += page_bytes) {
        [[maybe_unused]] const std::byte value = pages[offset];
      }
    });
  }

  Arrays allocate() override {
    if (!device().managed_memory)
      throw Skipped("this device has no managed memory; use --backend cuda");
    if (prefetches() && !device().concurrent_managed_access) {
      throw Skipped(
          "this device lacks concurrent managed access (as under WSL2 and on Jetson), so it cannot "
          "prefetch; use --transfer fault");
    }
    const Layout layout(case_);
    bytes_ = layout.bytes();
    // The runtime would grant more than fits and then thrash. How much of the old buffer counts as
    // used depends on where its pages are, so it goes before the free memory is read.
    if (bytes_ > memory_.size()) {
      memory_.release();
      require_device_memory(bytes_, 0);
    }
    const bool is_new = bytes_ > memory_.size();
    std::byte* const pages = memory_.reserve(bytes_);
    if (is_new) touch_pages(pages, bytes_);
    return layout.at(pages);
  }

  DeviceBuffer memory_{allocate_managed};
  std::uint64_t bytes_ = 0;
  bool has_run_ = false;
  std::array<std::uint64_t, max_loop_totals> totals_{};
};

}  // namespace
}  // namespace vbench

VBENCH_BACKEND(vbench::ManagedMemory)
