// Sizes, counts and ranges as people type them. All throw UserError.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vbench {

// Keeps every byte count far inside 64 bits.
inline constexpr std::uint64_t max_quantity = 1ULL << 50U;
inline constexpr std::size_t max_cases = 200'000;

// 1e8, 2.5e7, 2^27, 100M, 64Mi, 100_000. With an `element_size`, also 800MB or 1GiB, rounded down
// to elements.
std::uint64_t parse_quantity(const std::string& text, std::size_t element_size = 0);

// One quantity, or LOW..HIGH with an optional :xFACTOR or :+STEP. The default step doubles, and
// HIGH is always included.
std::vector<std::uint64_t> parse_range(const std::string& text, std::size_t element_size = 0);

}  // namespace vbench
