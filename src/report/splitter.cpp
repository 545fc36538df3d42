#include "report/splitter.hpp"

#include "base/errors.hpp"
#include "base/json.hpp"
#include "report/codec.hpp"

namespace vbench {
namespace {

constexpr std::size_t max_nesting = 64;
constexpr std::size_t depth_of_sections = 2;

constexpr auto is_mark = [] {
  std::array<bool, 256> marks{};
  for (const unsigned char mark : std::string_view("\"\\{}[]")) marks.at(mark) = true;
  return marks;
}();

// Whatever else a file may be, it is not read to its end.
bool begins_object(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n\uFEFF");
  if (first == std::string_view::npos) return false;
  if (text[first] == '[') throw UserError("not a vbench report, which is a JSON object");
  if (text[first] != '{')
    throw UserError("not JSON, or not a vbench report, which is one JSON object in UTF-8");
  return true;
}

}  // namespace

void Splitter::feed(std::string_view text) {
  has_begun_ = has_begun_ || begins_object(text);
  while (!text.empty()) {
    const auto* const mark = escaped_ ? text.begin() : std::ranges::find_if(text, [](char c) {
      return is_mark[static_cast<unsigned char>(c)];
    });
    const bool found = mark != text.end();
    const std::string_view piece(text.begin(), found ? mark + 1 : mark);
    (entry_.empty() ? rest_ : entry_) += piece;
    text.remove_prefix(piece.size());
    if (found) see(piece.back());
  }
}

void Splitter::see(char mark) {
  if (std::exchange(escaped_, false)) return;
  if (mark == '"') {
    in_string_ = !in_string_;
    if (entry_.empty() && in_string_) key_start_ = rest_.size() - 1;
    if (entry_.empty()) key_end_ = rest_.size();
  } else if (in_string_) {
    escaped_ = mark == '\\';
  } else if (mark == '{' || mark == '[') {
    open(mark);
  } else if (mark != '\\' && depth_ > 0) {
    close();
  }
}

void Splitter::open(char bracket) {
  if (++depth_ > max_nesting)
    throw UserError("nested deeper than the limit of {} levels; is it a vbench report?",
                    max_nesting);
  if (depth_ == depth_of_sections) {
    const std::string name = last_key();
    section_ = name == "systems"   ? Section::systems
               : name == "results" ? Section::results
                                   : Section::other;
  } else if (depth_ == depth_of_sections + 1 && bracket == '{' && section_ != Section::other) {
    rest_.pop_back();
    entry_ = bracket;
  }
}

void Splitter::close() {
  if (--depth_ != depth_of_sections || entry_.empty()) return;
  handle_(section_, section_ == Section::systems ? last_key() : "", entry_);
  // The line breaks stay, so that an error further on names its true line.
  rest_ += "null";
  for (auto at = entry_.find('\n'); at != std::string::npos; at = entry_.find('\n', at + 1))
    rest_ += '\n';
  entry_.clear();
}

std::string Splitter::last_key() const {
  const Json key = Json::parse(rest_.substr(key_start_, key_end_ - key_start_), nullptr, false);
  return key.is_string() ? key.get<std::string>() : "";
}

Json Splitter::finish() {
  if (!has_begun_ || depth_ > 0)
    throw UserError("the file is empty or cut short; copy or record it again");
  return parse_json(rest_);
}

}  // namespace vbench
