#include "plan/quantity.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace vbench {
namespace {

__extension__ using Wide = unsigned __int128;
// Any mantissa below this can be scaled by every suffix without overflow.
constexpr Wide mantissa_limit = Wide{1} << 76U;

[[noreturn]] void malformed(const std::string& text) {
  throw UserError(
      "'{}' is not a whole, non-negative number; write it like 1000, 1e8, 2^27, 100M or 64Mi",
      text);
}

[[noreturn]] void too_large(const std::string& text) {
  throw UserError("'{}' is past the limit of 2^50; choose a smaller number", text);
}

struct Suffix {
  Wide factor = 1;
  bool bytes = false;
};

Suffix take_suffix(std::string& text) {
  const auto take = [&](char letter) {
    if (!text.ends_with(letter)) return false;
    text.pop_back();
    return true;
  };
  Suffix suffix;
  suffix.bytes = take('b');
  const bool binary = take('i');
  Wide factor = 1;
  for (const char prefix : std::string_view("kmgt")) {
    factor *= binary ? 1024 : 1000;
    if (take(prefix)) {
      suffix.factor = factor;
      return suffix;
    }
  }
  if (binary) text += 'i';
  return suffix;
}

Wide scaled(Wide value, unsigned base, unsigned exponent, const std::string& text) {
  for (unsigned i = 0; i < exponent && value != 0 && base != 1; ++i) {
    value *= base;
    if (value >= mantissa_limit) too_large(text);
  }
  return value;
}

// Exact, since 1.1e1 must be whole.
struct Fraction {
  Wide numerator = 0;
  Wide denominator = 1;
};

Fraction parse_decimal(const std::string& number, const std::string& text) {
  if (const auto caret = number.find('^'); caret != std::string::npos) {
    const auto base = to_number<unsigned>(number.substr(0, caret));
    const auto exponent = to_number<unsigned>(number.substr(caret + 1));
    if (!base || !exponent) malformed(text);
    return {scaled(1, *base, *exponent, text)};
  }
  const auto e = std::min(number.find('e'), number.size());
  const auto exponent =
      e == number.size() ? 0
                         : to_number<unsigned>(number.substr(e + (number[e + 1] == '+' ? 2 : 1)));
  std::string digits = number.substr(0, e);
  unsigned decimals = 0;
  if (const auto point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    decimals = static_cast<unsigned>(digits.size() - point);
  }
  if (!exponent || digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
    malformed(text);
  Wide mantissa = 0;
  for (const char digit : digits)
    mantissa = scaled(mantissa, 10, 1, text) + static_cast<unsigned>(digit - '0');
  const unsigned shared = std::min(decimals, *exponent);
  return {scaled(mantissa, 10, *exponent - shared, text), scaled(1, 10, decimals - shared, text)};
}

struct Step {
  double factor = 1;
  std::uint64_t addend = 0;
};

Step parse_step(const std::string& step, const std::string& text, std::size_t element_size) {
  if (step.starts_with('+')) {
    if (const auto addend = parse_quantity(step.substr(1), element_size); addend > 0)
      return {1, addend};
  } else if (step.starts_with('x')) {
    if (const double factor = to_number<double>(step.substr(1)).value_or(0);
        factor > 1 && factor < 1e15)
      return {factor, 0};
  }
  throw UserError("the step of '{}' must grow; write :x10 to multiply or :+32 to add", text);
}

}  // namespace

std::uint64_t parse_quantity(const std::string& text, std::size_t element_size) {
  std::string number = replace_all(lower(trim(text)), "_", "");
  const Suffix suffix = take_suffix(number);
  if (suffix.bytes && element_size == 0)
    throw UserError("'{}' is in bytes, which only --n takes", text);
  const auto [numerator, denominator] = parse_decimal(trim(number), text);
  const Wide total = numerator * suffix.factor;
  if (!suffix.bytes && total % denominator != 0) malformed(text);
  const Wide value = total / denominator / (suffix.bytes ? element_size : 1);
  if (value > max_quantity) too_large(text);
  return static_cast<std::uint64_t>(value);
}

std::vector<std::uint64_t> parse_range(const std::string& text, std::size_t element_size) {
  const auto dots = text.find("..");
  if (dots == std::string::npos) return {parse_quantity(text, element_size)};
  const auto colon = std::min(text.find(':', dots), text.size());
  const auto low = parse_quantity(text.substr(0, dots), element_size);
  const auto high = parse_quantity(text.substr(dots + 2, colon - dots - 2), element_size);
  if (low > high) throw UserError("the range '{}' runs backwards; put the smaller end first", text);
  const Step step = colon == text.size()
                        ? Step{2, 0}
                        : parse_step(lower(trim(text.substr(colon + 1))), text, element_size);
  std::vector<std::uint64_t> values;
  for (auto value = static_cast<double>(low); value < static_cast<double>(high);) {
    if (values.size() >= max_cases) {
      throw UserError("the range '{}' is past the limit of {} cases; use a larger step", text,
                      max_cases);
    }
    values.push_back(static_cast<std::uint64_t>(value));
    value = std::max(value + 1, std::round(value * step.factor) + static_cast<double>(step.addend));
  }
  values.push_back(high);
  return values;
}

}  // namespace vbench
