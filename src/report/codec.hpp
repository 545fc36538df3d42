// The model as JSON, and back. Decoding throws UserError with the field's name.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <ostream>

#include "report/model.hpp"

namespace vbench {

// Results are most of a report, so they go from and to text without a tree between.
Result decode_result(std::string_view json);
// Conditions that were only implied are written if `with_implied`.
std::string encode_as_text(const Result& result, bool with_implied = true);

nlohmann::json encode(const Result& result);
// Its value of that axis: a number, text or null.
nlohmann::json encode(const Result& result, const Axis& axis);

System decode_system(const nlohmann::json& object);
// Everything but the schema, the systems and the results.
nlohmann::json encode_heading(const Report& report);
void decode_heading(nlohmann::json object, Report& report);

// Tools that reformat JSON may write 100000000 as 1e8.
std::uint64_t as_count(double value);
// Throws UserError for what is not JSON.
nlohmann::json parse_json(std::string_view text);

// One line for each system and result, without building the whole tree.
void write_report(const Report& report, std::ostream& out);

}  // namespace vbench
