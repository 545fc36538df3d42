#include "render/document.hpp"

#include <fmt/format.h>

#include <array>

namespace vbench {
namespace {

const char* code_of(Tone tone) {
  return std::array{"", "32", "31", "2"}.at(static_cast<std::size_t>(tone));
}

}  // namespace

void Document::start_block() {
  if (!text_.empty()) text_ += '\n';
}

std::string Document::escaped(const std::string& text) const {
  if (!is_markdown()) return printable(text);
  std::string safe;
  for (const char c : printable(text)) {
    // An entity, because a pull request turns even an escaped @name into a mention.
    if (contains(std::string_view("<>&@"), c)) {
      safe += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : "@&#8203;";
      continue;
    }
    if (contains(std::string_view("\\`*_[]|~#!$"), c)) safe += '\\';
    safe += c;
  }
  return safe;
}

std::string Document::toned(const std::string& text, const char* code) const {
  return style_ == Style::colour && *code != '\0' ? fmt::format("\x1b[{}m{}\x1b[0m", code, text)
                                                  : text;
}

void Document::heading(const std::string& text) {
  start_block();
  text_ += (is_markdown() ? "### " : "") + toned(escaped(text), "1") + '\n';
}

void Document::paragraph(const std::string& text) {
  start_block();
  text_ += escaped(text) + '\n';
}

void Document::bullets(const Strings& items) {
  if (!items.empty()) start_block();
  for (const auto& item : items) text_ += "- " + escaped(item) + '\n';
}

// An indented block has no fence for its content to close.
void Document::commands(const Strings& lines) {
  if (is_markdown() && !lines.empty()) start_block();
  for (const auto& line : lines) text_ += (is_markdown() ? "    " : "  ") + printable(line) + '\n';
}

void Document::table(const Table& table) {
  start_block();
  std::vector<Strings> lines(1);
  for (const auto& column : table.columns) lines[0].push_back(escaped(column.title));
  for (const auto& row : table.rows) {
    lines.emplace_back();
    for (const auto& cell : row.cells) lines.back().push_back(escaped(cell));
  }
  std::vector<std::size_t> widths(table.columns.size(), 0);
  for (const Strings& line : lines) {
    for (std::size_t i = 0; i < line.size() && !is_markdown(); ++i)
      widths[i] = std::max(widths[i], line[i].size());
  }
  for (std::size_t row = 0; row < lines.size(); ++row) {
    Strings& cells = lines[row];
    for (std::size_t i = 0; i < cells.size() && !is_markdown(); ++i) {
      cells[i].insert(table.columns[i].numeric ? 0 : cells[i].size(), widths[i] - cells[i].size(),
                      ' ');
    }
    std::string line = is_markdown() ? "| " + join(cells, " | ") + " |" : join(cells, "  ");
    line.erase(line.find_last_not_of(' ') + 1);
    text_ += toned(line, row == 0 ? "4" : code_of(table.rows[row - 1].tone)) + '\n';
    if (row > 0 || !is_markdown()) continue;
    for (const auto& column : table.columns) text_ += column.numeric ? "| ---: " : "| --- ";
    text_ += "|\n";
  }
}

}  // namespace vbench
