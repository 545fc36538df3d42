#include "buffers.hpp"

#include <vbench/arena.hpp>

namespace vbench::opencl {

// A buffer gets its memory at its first use, which would otherwise be a timed one.
Allocation Buffers::allocate(std::uint64_t bytes) {
  Allocation buffer =
      checked([&] { return std::make_shared<cl::Buffer>(context, CL_MEM_READ_WRITE, bytes); });
  set_every_bit(buffer.get(), bytes);
  finish();
  return buffer;
}

// OpenCL has no call that pins. The vendors pin a buffer that is asked to lie in the host's memory.
Allocation Buffers::allocate_pinned(std::uint64_t bytes, const vbench_services& /*services*/) {
  return checked([&] {
    const cl::Buffer buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
    void* const mapped =
        queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes);
    touch_pages(static_cast<std::byte*>(mapped), bytes);
    return Allocation(mapped, [this, buffer](void* host) {
      clEnqueueUnmapMemObject(queue(), buffer(), host, 0, nullptr, nullptr);
      clFinish(queue());
    });
  });
}

// A blocking write only promises that the host's copy may be reused, so all wait in finish().
void Buffers::copy_to_device(void* device, const void* host, std::uint64_t bytes) {
  checked([&] { queue.enqueueWriteBuffer(buffer_at(device), CL_FALSE, 0, bytes, host); });
}

// NVIDIA's driver takes 0.2 ms longer over a read to ordinary memory that does not block.
void Buffers::copy_to_host(void* host, void* device, std::uint64_t bytes) {
  checked([&] { queue.enqueueReadBuffer(buffer_at(device), CL_TRUE, 0, bytes, host); });
}

void Buffers::set_every_bit(void* device, std::uint64_t bytes) {
  checked([&] { queue.enqueueFillBuffer(buffer_at(device), cl_uint{~0U}, 0, bytes); });
}

void Buffers::finish() {
  checked([this] { queue.finish(); });
}

}  // namespace vbench::opencl
