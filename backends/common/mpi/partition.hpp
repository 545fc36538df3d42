// Cuts n elements over the ranks so that MPI's int counts and displacements cannot overflow.
#pragma once

#include <vbench/case.hpp>

namespace vbench {

// Arrays travel in granules of several elements, and are padded to a whole number of them.
class Partition {
 public:
  Partition(std::uint64_t n, unsigned ranks) : n_(n), ranks_(ranks) {
    constexpr std::uint64_t page_or_more = 1024;
    if (n / ranks >= 256 * page_or_more) granule_ = page_or_more;
    while (n / granule_ >= (1U << 30U)) granule_ *= 2;
  }

  [[nodiscard]] std::uint64_t granule() const { return granule_; }
  [[nodiscard]] Slice slice(unsigned rank) const { return slice_of(n_, rank, ranks_, granule_); }
  [[nodiscard]] int granules(std::uint64_t elements) const {
    return static_cast<int>((elements + granule_ - 1) / granule_);
  }
  [[nodiscard]] std::uint64_t padded(std::uint64_t elements) const {
    return static_cast<std::uint64_t>(granules(elements)) * granule_;
  }

 private:
  std::uint64_t n_;
  unsigned ranks_;
  std::uint64_t granule_ = 1;
};

}  // namespace vbench
