// A case as the C table wants it, with all that it points to.
#pragma once

#include <vbench/case.hpp>

namespace vbench {

class AbiCase {
 public:
  explicit AbiCase(Case given);
  AbiCase(const AbiCase&) = delete;
  AbiCase& operator=(const AbiCase&) = delete;
  ~AbiCase() = default;

  [[nodiscard]] const vbench_case* get() const { return &raw_; }

 private:
  Case case_;
  std::vector<const char*> axis_names_, axis_values_;
  std::vector<std::uint32_t> combiners_;
  vbench_loop loop_{};
  vbench_case raw_{};
};

}  // namespace vbench
