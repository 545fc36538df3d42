// A fault in a loop, and where in its text it lies.
#pragma once

#include <string>

namespace vbench::loop {

struct Mistake {
  std::size_t at;
  std::string message;  // with the remedy

  // The message, the line and a caret under the column.
  [[nodiscard]] std::string shown_in(std::string_view text) const;
};

}  // namespace vbench::loop
