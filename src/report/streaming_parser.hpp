// Parses a report while handing over each system and result as it ends, so that only one of them
// is ever held as a tree.
#pragma once

#include <functional>
#include <istream>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace vbench {

inline constexpr std::size_t max_report_nesting = 64;

// `section` is "systems" or "results"; `key` is empty for a result.
using EntryHandler =
    std::function<void(const std::string& section, const std::string& key, nlohmann::json entry)>;

// Gives what was not handed over. Throws UserError for what is not one JSON object.
nlohmann::json parse_in_pieces(std::istream& in, const EntryHandler& handle);

}  // namespace vbench
