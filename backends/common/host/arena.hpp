// Page-aligned host memory that is kept from case to case, since fresh pages are slow to get.
#pragma once

#include <cstddef>
#include <cstdint>

namespace vbench {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { release(); }

  // True if the memory is new and untouched. Throws Refused.
  bool reserve(std::uint64_t bytes);
  void release();
  // Faults every page in from several threads, on the given NUMA node if there is one (>= 0).
  // Gives the node that the pages are on, or -1.
  int populate(int numa_node);

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  void* mapping_ = nullptr;
  std::uint64_t mapped_ = 0;
  std::byte* data_ = nullptr;
  std::uint64_t size_ = 0;
};

// Writes to each page, which places it near the calling thread.
void touch_pages(std::byte* data, std::uint64_t bytes);

}  // namespace vbench
