#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace vbench {

using Json = nlohmann::json;

// Paths and tags need not be UTF-8, and must not cost a report.
inline std::string dump(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace vbench
