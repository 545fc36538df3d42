// One side of `ab`. It is driven through vbench's public flags, so it may be of another release.
#pragma once

#include "base/process.hpp"
#include "report/model.hpp"

namespace vbench {

class Side {
 public:
  Side(const std::string& flag, const std::string& path);

  // Set for a plugin.
  [[nodiscard]] const std::optional<std::string>& backend() const { return backend_; }
  [[nodiscard]] Strings planned_ids(const Flags& sweep) const;
  // One round of one case.
  [[nodiscard]] Report measure(const std::string& id, const Flags& settings) const;

 private:
  [[nodiscard]] std::string run(const Flags& flags, const Strings& extra) const;

  std::string flag_;
  Path executable_;
  std::optional<Path> plugin_;
  std::optional<std::string> backend_;
};

}  // namespace vbench
