// The words, numbers and signs of a loop's text.
#pragma once

#include <string_view>
#include <vector>

namespace vbench::loop {

struct Token {
  enum class Kind { word, number, sign, end };

  Kind kind;
  std::string_view text;
  std::size_t at;
  double number = 0;
  bool is_integer = false;  // as C sees the number
};

// Without comments, #pragma lines and `std::`. The last is the end. Throws Mistake.
std::vector<Token> tokens_of(std::string_view text);

}  // namespace vbench::loop
