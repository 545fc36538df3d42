#include "emit/body.hpp"

#include <fmt/format.h>

#include <cmath>

#include "loop/definition.hpp"

namespace vbench::emit {
namespace {
using loop::Kind;

constexpr std::string_view reserved_words =
    "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t "
    "char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval "
    "constexpr constinit continue decltype default delete do double dynamic_cast else enum errno "
    "explicit export extern false float for friend goto if inline int linux long math_errhandling "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
    "register reinterpret_cast requires return sched_priority short signed sizeof static "
    "static_assert static_cast stderr stdin stdout struct switch template this thread_local throw "
    "true try typedef typeid typename typeof union unix unsigned using virtual void volatile "
    "wchar_t while xor xor_eq "
    // OpenCL C has these besides.
    "complex constant generic half imaginary pipe quad read_only read_write restrict uniform "
    "vec_step write_only";

// Libraries keep such names for their macros.
bool looks_like_macro(const std::string& name) {
  const auto is_upper = [](char c) { return std::isupper(static_cast<unsigned char>(c)) != 0; };
  return name.starts_with('_') || (name.size() > 2 && std::ranges::count_if(name, is_upper) > 1) ||
         (name.size() > 2 && is_upper(name[0]) && name[1] == '_');
}

// How tightly an expression holds together, from the loosest.
enum class Bond { choice, either, both, comparison, sum, product, unary, whole };

struct Printed {
  std::string text;
  Bond bond = Bond::whole;
  bool is_bool = false;
};

class BodyPrinter {
 public:
  BodyPrinter(const loop::Tree& tree, Type type) : tree_(tree), type_(type) {}

  std::string print() {
    const std::vector<unsigned> uses = tree_.uses();
    for (const loop::Node& node : tree_.nodes) {
      Printed printed = expression_of(node);
      constexpr std::size_t longest = 90;
      const bool is_shared = info(node.kind).operands > 0 && uses[printed_.size()] > 1;
      if (is_shared || may_be_overwritten(node) || printed.text.size() > longest)
        printed = as_temporary(printed);
      printed_.push_back(std::move(printed));
    }
    for (const loop::Total& total : tree_.totals)
      statements_.push_back(joining(total.combiner, total.name, value(printed_[total.node]).text));
    for (const loop::Write& write : tree_.writes) {
      statements_.push_back(
          fmt::format("{} = {};", element(write.element), value(printed_[write.node]).text));
    }
    return join(statements_, "\n");
  }

 private:
  // In the tree every read comes before every write.
  [[nodiscard]] bool may_be_overwritten(const loop::Node& node) const {
    return node.kind == Kind::load && tree_.writes.size() > 1 &&
           std::ranges::any_of(tree_.writes, [&](const loop::Write& write) {
             return write.element == tree_.reads[node.slot];
           });
  }

  [[nodiscard]] bool is_taken(const std::string& name) const {
    return contains(tree_.arrays, name) || contains(tree_.scalars, name) ||
           std::ranges::find(tree_.totals, name, &loop::Total::name) != tree_.totals.end();
  }

  Printed as_temporary(const Printed& printed) {
    std::string name = fmt::format("t{}", ++temporaries_);
    while (is_taken(name)) name = fmt::format("t{}", ++temporaries_);
    statements_.push_back(
        fmt::format("const {} {} = {};", printed.is_bool ? "bool" : "T", name, printed.text));
    return {name, Bond::whole, printed.is_bool};
  }

  [[nodiscard]] std::string element(const loop::Element& which) const {
    return fmt::format("{}[{}]", tree_.arrays[which.array], subscript_of(tree_, which));
  }
  static Printed value(const Printed& printed) {
    return printed.is_bool ? Printed{"T(" + printed.text + ")"} : printed;
  }
  static Printed truth(const Printed& printed) {
    return printed.is_bool ? printed
                           : Printed{within(Bond::sum, printed) + " != 0", Bond::comparison, true};
  }
  static std::string within(Bond least, const Printed& printed) {
    return printed.bond >= least ? printed.text : "(" + printed.text + ")";
  }

  // Operators of one bond group from the left.
  static Printed infix(const Printed& left, Kind kind, const Printed& right, Bond bond) {
    const auto tighter = static_cast<Bond>(static_cast<int>(bond) + 1);
    const Bond least = bond == Bond::either ? Bond::comparison : tighter;
    return {fmt::format("{} {} {}", within(bond >= Bond::sum ? bond : least, left), info(kind).name,
                        within(least, right)),
            bond, bond <= Bond::comparison};
  }

  [[nodiscard]] Printed expression_of(const loop::Node& node) const {
    const auto number = [&](unsigned i) { return value(printed_[node.operands[i]]); };
    const auto condition = [&](unsigned i) { return truth(printed_[node.operands[i]]); };
    switch (node.kind) {
      case Kind::number: return {literal_of(node.number, type_), Bond::unary};
      case Kind::scalar: return {tree_.scalars[node.slot]};
      case Kind::load: return {element(tree_.reads[node.slot])};
      case Kind::index: return {"T(i)"};
      case Kind::truncate: return number(0);
      case Kind::negate: return {"-" + negated(number(0)), Bond::unary};
      case Kind::logical_not: return {"!" + within(Bond::whole, condition(0)), Bond::unary, true};
      case Kind::add:
      case Kind::subtract: return infix(number(0), node.kind, number(1), Bond::sum);
      case Kind::multiply:
      case Kind::divide: return infix(number(0), node.kind, number(1), Bond::product);
      case Kind::less:
      case Kind::less_equal:
      case Kind::equal:
      case Kind::not_equal: return infix(number(0), node.kind, number(1), Bond::comparison);
      case Kind::both: return infix(condition(0), node.kind, condition(1), Bond::both);
      case Kind::either: return infix(condition(0), node.kind, condition(1), Bond::either);
      case Kind::choose:
        return {fmt::format("{} ? {} : {}", within(Bond::either, condition(0)),
                            within(Bond::either, number(1)), number(2).text),
                Bond::choice};
      default: break;
    }
    if (node.kind == Kind::fma && loop::is_integer(type_)) {
      return infix(infix(number(0), Kind::multiply, number(1), Bond::product), Kind::add, number(2),
                   Bond::sum);
    }
    Strings arguments;
    for (unsigned i = 0; i < info(node.kind).operands; ++i) arguments.push_back(number(i).text);
    return {fmt::format("std::{}({})", info(node.kind).name, join(arguments))};
  }

  // Two minus signs would be a decrement.
  static std::string negated(const Printed& printed) {
    return printed.text.starts_with('-') ? "(" + printed.text + ")" : within(Bond::unary, printed);
  }

  const loop::Tree& tree_;
  Type type_;
  std::vector<Printed> printed_;
  Strings statements_;
  unsigned temporaries_ = 0;
};

}  // namespace

loop::Tree with_free_names(loop::Tree tree, std::set<std::string> taken) {
  for (auto& word : split(reserved_words, ' ')) taken.insert(std::move(word));
  // A pattern makes names of its own from the user's, as in device_x.
  Strings prefixes;
  std::ranges::copy_if(taken, std::back_inserter(prefixes),
                       [](const std::string& word) { return word.ends_with('_'); });
  const auto rename = [&](std::string& name) {
    const auto starts_it = [&](const std::string& prefix) { return name.starts_with(prefix); };
    if (looks_like_macro(name) || std::ranges::any_of(prefixes, starts_it)) name = "my_" + name;
    const auto is_taken = [&](const std::string& prefix) { return taken.contains(prefix + name); };
    while (taken.contains(name) || std::ranges::any_of(prefixes, is_taken)) name = "my_" + name;
    taken.insert(name);
  };
  std::ranges::for_each(tree.arrays, rename);
  std::ranges::for_each(tree.scalars, rename);
  for (loop::Total& total : tree.totals) rename(total.name);
  return tree;
}

std::string literal_of(double number, Type type) {
  if (loop::is_integer(type)) return fmt::format("{:.0f}{}", number, type == Type::i64 ? "L" : "");
  std::string text =
      type == Type::f32 ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return type == Type::f32 ? text + "f" : text;
}

std::string subscript_of(const loop::Tree& tree, const loop::Element& element,
                         const std::string& arrays) {
  const std::string start = element.index_array ? arrays + tree.arrays[*element.index_array] + "[i]"
                            : element.stride == 1 ? "i"
                                                  : fmt::format("{} * i", element.stride);
  const std::uint64_t position = tree.position_of(element);
  return position == 0 ? start : fmt::format("{} + {}", start, position);
}

std::string joining(Combiner combiner, const std::string& total, const std::string& term) {
  if (combiner == Combiner::sum) return fmt::format("{} += {};", total, term);
  return fmt::format("{0} = std::{1}({0}, {2});", total,
                     combiner == Combiner::maximum ? "max" : "min", term);
}

std::string body_of(const loop::Tree& tree, Type type) { return BodyPrinter(tree, type).print(); }

}  // namespace vbench::emit
