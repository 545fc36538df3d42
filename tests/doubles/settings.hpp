// The doubles are steered through FAKE_* variables.
#pragma once

#include <cstdlib>

inline long long fake(const char* name, long long fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::strtoll(value, nullptr, 0) : fallback;
}
