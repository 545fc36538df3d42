// A case's id: backend/op/type/n=N, then /axis=value for each axis that is not at its default.
#pragma once

#include <map>
#include <string>

#include "base/text.hpp"

namespace vbench {

struct CaseId {
  std::string backend, op, type;
  std::map<std::string, std::string> axes;  // n included

  // Throws UserError.
  static CaseId parse(const std::string& id);
  [[nodiscard]] std::string text() const;
  // The flags of `run` that measure just this case.
  [[nodiscard]] Strings flags() const;
};

// What cases that differ only in these axes have in common.
std::string id_without(const std::string& id, const Strings& axes);

}  // namespace vbench
