#pragma once

#include <cstdint>

namespace vbench {

// Random-looking bits, the same on every machine.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 32U)) * 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ (bits >> 29U)) * 0xd1342543de82ef95ULL;
  return bits ^ (bits >> 32U);
}

}  // namespace vbench
