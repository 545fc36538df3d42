// Headings, sentences and tables that come out as terminal text or as Markdown.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "base/text.hpp"

namespace vbench {

enum class Tone { plain, good, bad, faint };

struct Table {
  struct Column {
    std::string title;
    bool numeric = false;
  };
  struct Row {
    Strings cells;
    Tone tone = Tone::plain;
  };
  std::vector<Column> columns;
  std::vector<Row> rows = {};
};

enum class Style { plain, colour, markdown };

// Whatever text it is given stays text.
class Document {
 public:
  explicit Document(Style style) : style_(style) {}

  void heading(const std::string& text);
  void paragraph(const std::string& text);
  void bullets(const Strings& items);
  void commands(const Strings& lines);
  void table(const Table& table);

  [[nodiscard]] bool is_markdown() const { return style_ == Style::markdown; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void start_block();
  [[nodiscard]] std::string escaped(const std::string& text) const;
  [[nodiscard]] std::string toned(const std::string& text, const char* code) const;

  Style style_;
  std::string text_;
};

}  // namespace vbench
