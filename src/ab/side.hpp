// One side of `ab`. It is driven through vbench's public flags, so it may be of another release.
#pragma once

#include "base/process.hpp"
#include "loop/definition.hpp"
#include "report/model.hpp"

namespace vbench {

class Side {
 public:
  Side(const std::string& flag, const std::string& path);

  // Set for a plugin.
  [[nodiscard]] const std::optional<std::string>& backend() const { return backend_; }
  // Set for a loop: its name.
  [[nodiscard]] std::optional<std::string> op() const {
    return loop_ ? std::optional(loop_->tree.name) : std::nullopt;
  }
  [[nodiscard]] Strings planned_ids(const Flags& sweep) const;
  // One round of one case.
  [[nodiscard]] Report measure(const std::string& id, const Flags& settings) const;

 private:
  [[nodiscard]] std::string run(Flags flags, const Strings& extra) const;

  std::string flag_;
  Path executable_;
  std::optional<Path> plugin_;
  std::optional<std::string> backend_;
  std::optional<loop::Definition> loop_;
};

}  // namespace vbench
