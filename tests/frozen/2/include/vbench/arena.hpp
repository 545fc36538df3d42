// Page-aligned host memory that is kept from case to case, since fresh pages are slow to get.
#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <string>
#include <thread>
#include <vbench/case.hpp>
#include <vbench/errors.hpp>

namespace vbench {

// Writes to each page, which places it near the calling thread.
inline void touch_pages(std::byte* data, std::uint64_t bytes) {
  for (std::uint64_t offset = 0; offset < bytes; offset += 4096) data[offset] = std::byte{1};
}

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { release(); }

  // True if the memory is new and untouched. Throws Refused.
  bool reserve(std::uint64_t bytes, bool asks_for_huge_pages = true) {
    if (bytes <= size_ && asks_for_huge_pages == asked_for_huge_pages_) return false;
    release();
    asked_for_huge_pages_ = asks_for_huge_pages;
    const std::uint64_t size = (bytes + huge_page - 1) / huge_page * huge_page;
    void* mapping =
        mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
      throw Refused("cannot allocate " + std::to_string(bytes) + " bytes of host memory: " +
                    std::strerror(errno) + "; raise `ulimit -v`, or choose a smaller --n");
    }
    mapping_ = mapping;
    data_ = static_cast<std::byte*>(mapping) +
            (huge_page - reinterpret_cast<std::uintptr_t>(mapping) % huge_page) % huge_page;
    size_ = size;
    // Only a wish; it makes touching and pinning far quicker.
    if (asks_for_huge_pages) madvise(data_, size_, MADV_HUGEPAGE);
    return true;
  }

  void release() {
    if (mapping_ != nullptr) munmap(mapping_, size_ + huge_page);
    mapping_ = data_ = nullptr;
    size_ = 0;
  }

  // Faults every page in from several threads, on the given NUMA node if there is one (>= 0).
  // Gives the node that the pages are on, or -1.
  int populate(const vbench_services& services, int numa_node) {
    if (numa_node >= 0) services.prefer_node(data_, size_, static_cast<std::uint32_t>(numa_node));
    const auto parts = std::clamp<std::uint64_t>(
        size_ / (16 * huge_page), 1, std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
    std::vector<std::jthread> threads;
    for (std::uint64_t part = 0; part < parts; ++part) {
      const Slice slice = slice_of(size_, part, parts, huge_page);
      threads.emplace_back(touch_pages, data_ + slice.first, slice.count);
    }
    threads.clear();
    return services.node_of(data_);
  }

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  static constexpr std::uint64_t huge_page = 2U << 20U;

  void* mapping_ = nullptr;
  std::byte* data_ = nullptr;
  std::uint64_t size_ = 0;
  bool asked_for_huge_pages_ = true;
};

}  // namespace vbench
