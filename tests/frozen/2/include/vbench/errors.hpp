// How a backend declines a case. Any other exception counts as a crash.
#pragma once

#include <stdexcept>

namespace vbench {

// The machine or the backend lacks something: no GPU, no prefetch.
struct Skipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The case is past a limit: memory, block size. The message gives the limit.
struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace vbench
