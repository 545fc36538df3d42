// Gives a loop's statements their meaning, as the parser meets them. All of it throws Mistake.
#pragma once

#include <map>

#include "loop/tokens.hpp"
#include "loop/tree.hpp"

namespace vbench::loop {

struct Value {
  unsigned node;
  bool is_integer = false;  // in C, whatever the type of the arrays
};

class Builder {
 public:
  Value number(double value, bool is_integer, std::size_t at);
  Value apply(Kind kind, const std::vector<Value>& operands, std::size_t at);
  // The index, a temporary or a scalar.
  Value named(const Token& name);

  Element element(const Token& array, Value subscript, std::size_t at);
  Value load(const Element& element, std::size_t at);
  void store(const Element& element, Value value, std::size_t at);
  // To a temporary or, if the value holds the name itself, to a reduction.
  void assign(const Token& name, Value value);

  // With only what reaches a write or a reduction.
  Tree finish(std::size_t end);

 private:
  struct Linear;
  enum class Use { array, scalar };

  unsigned add(const Node& node);
  unsigned slot_of(const Token& name, Use use);
  [[nodiscard]] std::optional<Linear> linear_form(unsigned node, unsigned depth) const;
  [[nodiscard]] bool is_scalar(unsigned node, std::string_view name) const;
  std::optional<unsigned> term_of(unsigned node, std::string_view name, Kind joining);
  void check_names(const std::vector<bool>& live) const;
  void check_independent(const std::vector<bool>& live) const;

  Tree tree_;
  std::map<std::string, Value, std::less<>> temporaries_;
  std::vector<unsigned> loads_;            // the node of each read
  std::vector<std::size_t> write_places_;  // in the text
};

}  // namespace vbench::loop
