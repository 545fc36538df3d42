#include "host/arena.hpp"

#include <linux/mempolicy.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <string>
#include <thread>
#include <vbench/case.hpp>
#include <vbench/errors.hpp>

namespace vbench {
namespace {
constexpr std::uint64_t huge_page = 2U << 20U;
}

void touch_pages(std::byte* data, std::uint64_t bytes) {
  for (std::uint64_t offset = 0; offset < bytes; offset += 4096) data[offset] = std::byte{1};
}

bool Arena::reserve(std::uint64_t bytes) {
  if (bytes <= size_) return false;
  release();
  const std::uint64_t size = (bytes + huge_page - 1) / huge_page * huge_page;
  void* mapping =
      mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    throw Refused("cannot allocate " + std::to_string(bytes) + " bytes of host memory: " +
                  std::strerror(errno) + "; raise `ulimit -v`, or choose a smaller --n");
  }
  mapping_ = mapping;
  mapped_ = size + huge_page;
  data_ = static_cast<std::byte*>(mapping) +
          (huge_page - reinterpret_cast<std::uintptr_t>(mapping) % huge_page) % huge_page;
  size_ = size;
  madvise(data_, size_, MADV_HUGEPAGE);  // only a wish; it makes touching and pinning far quicker
  return true;
}

void Arena::release() {
  if (mapping_ != nullptr) munmap(mapping_, mapped_);
  mapping_ = data_ = nullptr;
  size_ = 0;
}

int Arena::populate(int numa_node) {
  std::array<unsigned long, 16> nodes{};
  constexpr int bits = 8 * sizeof(unsigned long);
  if (numa_node >= 0 && numa_node < bits * static_cast<int>(nodes.size())) {
    nodes[static_cast<std::size_t>(numa_node / bits)] = 1UL
                                                        << static_cast<unsigned>(numa_node % bits);
    syscall(SYS_mbind, data_, size_, MPOL_PREFERRED, nodes.data(), bits * nodes.size(), 0);
  }
  {
    const auto parts = std::clamp<std::uint64_t>(
        size_ / (16 * huge_page), 1, std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
    std::vector<std::jthread> threads;
    for (std::uint64_t part = 0; part < parts; ++part) {
      threads.emplace_back([this, slice = slice_of(size_, part, parts, huge_page)] {
        touch_pages(data_ + slice.first, slice.count);
      });
    }
  }
  int actual = -1;
  syscall(SYS_get_mempolicy, &actual, nullptr, 0, data_, MPOL_F_NODE | MPOL_F_ADDR);
  return actual;
}

}  // namespace vbench
