#include "loop/tokens.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"
#include "loop/mistake.hpp"

namespace vbench::loop {
namespace {

constexpr std::array long_signs{
    "+=", "-=", "*=", "/=", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "<<", ">>"};
// A document or a web page adds the last two.
constexpr std::array blanks{" ", "\t", "\r", "\n", "\\\n", "\\\r\n", "std::", "\uFEFF", "\u00A0"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::size_t length_of_blank(std::string_view rest, std::size_t at) {
  if (rest.starts_with("//") || rest.starts_with("#pragma"))
    return std::min(rest.find('\n'), rest.size());
  if (rest.starts_with("/*")) {
    const auto end = rest.find("*/", 2);
    if (end == std::string_view::npos) throw Mistake{at, "this comment never ends; add */"};
    return end + 2;
  }
  for (const std::string_view blank : blanks) {
    if (rest.starts_with(blank)) return blank.size();
  }
  return 0;
}

Token number_at(std::string_view rest, std::size_t at) {
  std::size_t length = 1;
  const auto is_sign_of_exponent = [&] {
    return contains(std::string_view("+-"), rest[length]) &&
           contains(std::string_view("eE"), rest[length - 1]);
  };
  while (length < rest.size() &&
         (is_in_word(rest[length]) || rest[length] == '.' || is_sign_of_exponent()))
    ++length;
  const std::string_view text = rest.substr(0, length);
  const std::string_view digits = text.substr(0, text.find_last_not_of("fFlLuU") + 1);
  const bool is_single = text.ends_with('f') || text.ends_with('F');
  const bool is_integer = std::ranges::all_of(digits, is_digit) && !is_single;
  const auto value = to_number<double>(digits);
  const auto single = to_number<float>(digits);
  if (!value || (is_single && !single) || (is_integer && *value > 0x1p53))
    throw Mistake{at,
                  "this is not a number, or too large a one; write one such as 2, 0.5f or 1e-3"};
  if (is_integer && digits.size() > 1 && digits.front() == '0')
    throw Mistake{at, "C reads a number that starts with 0 as octal; leave the 0 out"};
  return {Token::Kind::number, text, at, is_single ? *single : *value, is_integer};
}

Token token_at(std::string_view rest, std::size_t at) {
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1])))
    return number_at(rest, at);
  if (is_in_word(rest[0]))
    return {Token::Kind::word, {rest.begin(), std::ranges::find_if_not(rest, is_in_word)}, at};
  if (rest[0] < '!' || rest[0] > '~')
    throw Mistake{at,
                  "this is not a character of C; if it was pasted from a document, type it again"};
  const bool is_long = contains(long_signs, rest.substr(0, 2));
  return {Token::Kind::sign, rest.substr(0, is_long ? 2 : 1), at};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t blank = length_of_blank(text.substr(at), at);
    if (blank == 0) tokens.push_back(token_at(text.substr(at), at));
    at += blank > 0 ? blank : tokens.back().text.size();
  }
  tokens.push_back(
      {Token::Kind::end, "", tokens.empty() ? 0 : tokens.back().at + tokens.back().text.size()});
  return tokens;
}

}  // namespace vbench::loop
