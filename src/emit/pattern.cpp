#include "emit/pattern.hpp"

#include <span>
#include <sstream>

namespace vbench::emit {
namespace {

using Lines = std::span<const std::string>;

bool opens_block(const std::string& line) {
  return line.starts_with("@each ") || line.starts_with("@if ") || line.starts_with("@respell ");
}

// The first line opens the block.
std::size_t end_of_block(Lines lines) {
  int depth = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    depth += opens_block(lines[i]) ? 1 : lines[i] == "@end" ? -1 : 0;
    if (depth == 0) return i;
  }
  throw std::runtime_error("a pattern's `" + lines.front() + "` has no @end; install vbench again");
}

bool holds(const std::string& condition, const Fields& fields) {
  if (condition.starts_with('!')) return !holds(condition.substr(1), fields);
  if (const Strings sides = split(condition, '='); sides.size() == 2)
    return fields.values.at(sides[0]) == sides[1];
  return fields.lists.contains(condition) && !fields.lists.at(condition).empty();
}

// A value is never searched for names itself. Its later lines are indented like the first.
std::string substituted(const std::string& line, const Values& values) {
  const std::string indent = line.substr(0, line.find_first_not_of(' '));
  std::istringstream pieces(line);
  std::string text;
  bool is_name = false;
  for (std::string piece; std::getline(pieces, piece, '@'); is_name = !is_name)
    text += is_name ? replace_all(values.at(piece), "\n", "\n" + indent) : piece;
  return text + '\n';
}

// Each of the directive's words is FROM=TO.
std::string respelled(std::string text, const std::string& directive) {
  for (const std::string& word : split(directive, ' ')) {
    const std::size_t sign = word.find('=');
    if (sign != std::string::npos)
      text = replace_all(text, word.substr(0, sign), word.substr(sign + 1));
  }
  return text;
}

std::string filled(Lines lines, const Fields& fields, const Values& values) {
  std::string text;
  while (!lines.empty()) {
    const std::string& line = lines.front();
    const std::size_t end = opens_block(line) ? end_of_block(lines) : 0;
    if (end == 0) {
      text += substituted(line, values);
    } else if (line.starts_with("@each ")) {
      for (Values item : fields.lists.at(split(line, ' ').back())) {
        item.insert(values.begin(), values.end());
        text += filled(lines.subspan(1, end - 1), fields, item);
      }
    } else if (line.starts_with("@respell ")) {
      text += respelled(filled(lines.subspan(1, end - 1), fields, values), line);
    } else if (holds(split(line, ' ').back(), fields)) {
      text += filled(lines.subspan(1, end - 1), fields, values);
    }
    lines = lines.subspan(end + 1);
  }
  return text;
}

}  // namespace

void Pattern::read(const Path& folder, const Path& file) {
  constexpr std::uintmax_t most_bytes = 1'000'000;
  std::istringstream text(read_file(folder / file, most_bytes));
  for (std::string line; std::getline(text, line);) {
    const Strings words = split(line, ' ');
    if (line.starts_with("@include ")) {
      read(folder, words.at(1));
    } else if (line.starts_with("@has ")) {
      traits_.push_back(words.at(1));
    } else if (line.starts_with("@offers ")) {
      offers_[words.at(1)].assign(words.begin() + 2, words.end());
    } else {
      lines_.push_back(line);
    }
  }
}

std::set<std::string> Pattern::identifiers() const {
  std::set<std::string> found;
  for (const std::string& line : lines_) {
    if (line.starts_with('@') || line.starts_with("#include")) continue;
    std::string word;
    char closing = '\0';
    for (const char c : line.substr(0, line.find("//")) + ' ') {
      if (closing == '\0' && (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_')) {
        word += c;
        continue;
      }
      found.insert(std::exchange(word, {}));
      if (c == '"' || c == '@') closing = closing == c ? '\0' : closing == '\0' ? c : closing;
    }
  }
  return found;
}

std::string Pattern::filled_with(const Fields& fields) const {
  return filled(lines_, fields, fields.values);
}

}  // namespace vbench::emit
