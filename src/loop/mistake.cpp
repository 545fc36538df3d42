#include "loop/mistake.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace vbench::loop {

static bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80;
}

std::string Mistake::shown_in(std::string_view text) const {
  constexpr std::size_t room = 76;
  std::string_view before = text.substr(0, at);
  std::string_view after = text.substr(before.size());
  const auto line = 1 + std::ranges::count(before, '\n');
  before.remove_prefix(before.rfind('\n') + 1);
  after = after.substr(0, after.find('\n'));
  const auto column = 1 + std::ranges::count_if(before, starts_character);
  while (before.size() > room || (!before.empty() && !starts_character(before.front())))
    before.remove_prefix(1);
  std::size_t shown = std::min(after.size(), room);
  while (shown < after.size() && !starts_character(after[shown])) ++shown;
  const auto indent = static_cast<std::size_t>(std::ranges::count_if(before, starts_character));
  return fmt::format("{}column {}: {}\n  {}{}\n  {}^",
                     line > 1 ? fmt::format("line {}, ", line) : "", column, printable(message),
                     printable(before), printable(after.substr(0, shown)),
                     std::string(indent, ' '));
}

}  // namespace vbench::loop
