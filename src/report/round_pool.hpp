// Adds rounds to a measurement, each once, at a cost that does not grow with those that it has.
#pragma once

#include <unordered_map>

#include "report/model.hpp"

namespace vbench {

class RoundPool {
 public:
  // `known` is the same measurement in every call. True if it gained rounds, which outdates its
  // medians.
  bool add(Result& known, const Result& other);
  // Takes those that `known` holds out of `other`. False if that leaves none.
  bool take_out(const Result& known, Result& other);
  [[nodiscard]] bool holds(const Result& known, const Result& other, std::size_t round);

 private:
  std::vector<std::size_t> fresh_rounds(const Result& known, const Result& other);

  std::unordered_multimap<std::size_t, std::size_t> rounds_by_hash_;
};

}  // namespace vbench
