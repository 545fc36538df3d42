#include "loop/parser.hpp"

#include <fmt/format.h>

#include "loop/builder.hpp"
#include "loop/mistake.hpp"

namespace vbench::loop {
namespace {

constexpr unsigned max_statements = 64;
constexpr unsigned max_nesting = 64;

struct Operator {
  std::string_view sign;
  int precedence;
  Kind kind;
  bool is_mirrored = false;
};

constexpr std::array<Operator, 12> operators{{{"||", 1, Kind::either},
                                              {"&&", 2, Kind::both},
                                              {"==", 3, Kind::equal},
                                              {"!=", 3, Kind::not_equal},
                                              {"<", 4, Kind::less},
                                              {"<=", 4, Kind::less_equal},
                                              {">", 4, Kind::less, true},
                                              {">=", 4, Kind::less_equal, true},
                                              {"+", 5, Kind::add},
                                              {"-", 5, Kind::subtract},
                                              {"*", 6, Kind::multiply},
                                              {"/", 6, Kind::divide}}};

constexpr std::array integer_types{"int",     "long",     "short",    "unsigned",
                                   "signed",  "size_t",   "ssize_t",  "int32_t",
                                   "int64_t", "uint32_t", "uint64_t", "ptrdiff_t"};
constexpr std::array keywords{"if",     "else",   "for",   "while",    "do",
                              "switch", "return", "break", "continue", "goto"};

const Operator* operator_of(std::string_view sign) {
  const auto* const found = std::ranges::find(operators, sign, &Operator::sign);
  return found == operators.end() ? nullptr : found;
}

bool is_type(std::string_view word) {
  return word == "float" || word == "double" || contains(integer_types, word);
}

std::string hint_for(std::string_view text) {
  if (text == "^") return "for a power, write pow(a, b)";
  if (text == "if" || text == "else") return "write a choice as y[i] = condition ? a : b";
  if (text == "[") return "an array has one subscript; flatten it";
  if (text == "." || text == "->") return "give each member an array of its own";
  if (text == "++" || text == "--") return "write += 1 or -= 1";
  if (contains(keywords, text)) return "a loop holds only assignments";
  if (contains(std::array{"%", "&", "|", "~", "<<", ">>"}, text))
    return "the operators are + - * /, comparisons, && || ! and ?:";
  return "";
}

class Parser {
 public:
  explicit Parser(std::string_view body) : tokens_(tokens_of(body)) {}

  Tree parse() {
    if (take("for")) skip_header();
    const bool has_braces = take("{");
    for (unsigned statements = 0; !next_is(has_braces ? "}" : "");) {
      if (take(";")) continue;
      if (++statements > max_statements)
        throw Mistake{next().at, fmt::format("past the limit of {} statements; split the loop",
                                             max_statements)};
      statement();
      if (!next_is(has_braces ? "}" : "")) expect(";", "an operator, or ';' between statements");
    }
    if (has_braces) advance();
    take(";");
    if (!next_is("")) fail("the end of the loop");
    return builder_.finish(next().at);
  }

 private:
  [[nodiscard]] const Token& next(std::size_t ahead = 0) const {
    return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] bool next_is(std::string_view text) const { return next().text == text; }
  [[nodiscard]] bool is_name(std::size_t ahead = 0) const {
    return next(ahead).kind == Token::Kind::word && !contains(keywords, next(ahead).text);
  }
  const Token& advance() {
    const Token& token = next();
    ++position_;
    return token;
  }
  bool take(std::string_view text) {
    if (!next_is(text)) return false;
    advance();
    return true;
  }
  void expect(std::string_view text, std::string_view wanted = "") {
    if (!take(text)) fail(wanted.empty() ? fmt::format("'{}'", text) : std::string(wanted));
  }

  [[noreturn]] void fail(const std::string& wanted) const {
    if (next_is("")) throw Mistake{next().at, "the loop ends too soon; add " + wanted};
    const std::string hint = hint_for(next().text);
    throw Mistake{next().at, fmt::format("'{:.40}' cannot stand here; {}", next().text,
                                         hint.empty() ? "expected " + wanted : hint)};
  }

  // --n gives the count, so the bounds do not matter.
  void skip_header() {
    expect("(");
    while (is_name() && is_name(1)) advance();
    expect("i", "the index, which must be called i");
    for (int part = 0; part < 2; ++part) {
      while (!next_is(";") && !next_is("")) advance();
      expect(";");
    }
    const bool counts_up =
        (take("++") && take("i")) || (take("i") && (take("++") || (take("+=") && take("1"))));
    if (!counts_up) throw Mistake{next().at, "i must rise by one; for a stride, write x[4*i]"};
    expect(")");
  }

  // A temporary has the type of the arrays, whatever it is declared as; but `int` rounds.
  Value converted(Value value, const Strings& type, std::size_t at) {
    if (type.empty() || contains(type, "auto")) return value;
    const bool to_integer =
        !contains(type, "double") &&
        std::ranges::any_of(type, [](const auto& word) { return contains(integer_types, word); });
    if (to_integer && !value.is_integer) return builder_.apply(Kind::truncate, {value}, at);
    return {value.node, to_integer};
  }

  void statement() {
    const std::size_t start = next().at;
    Strings type;
    while (is_name() && is_name(1)) type.emplace_back(advance().text);
    do {
      assignment(type, start);
    } while (take(","));
  }

  void assignment(const Strings& type, std::size_t start) {
    if (!is_name()) fail("an element such as y[i], or a name");
    const Token& name = advance();
    const auto element = type.empty() ? subscript_of(name) : std::nullopt;
    if (!type.empty() && (next_is(";") || next_is(","))) return;
    const Token& sign = next();
    const bool is_compound = contains(std::array{"+=", "-=", "*=", "/="}, sign.text);
    if (!is_compound && !next_is("=")) fail("one of = += -= *= /=");
    advance();
    const Value right = expression();
    const auto old = [&] {
      return element ? builder_.load(*element, name.at) : builder_.named(name);
    };
    const Value value = is_compound ? builder_.apply(operator_of(sign.text.substr(0, 1))->kind,
                                                     {old(), right}, sign.at)
                                    : right;
    if (element) return builder_.store(*element, value, name.at);
    builder_.assign(name, type.empty() ? Value{value.node} : converted(value, type, start));
  }

  std::optional<Element> subscript_of(const Token& name) {
    if (!take("[")) return std::nullopt;
    const std::size_t at = next().at;
    const Value subscript = expression();
    expect("]");
    return builder_.element(name, subscript, at);
  }

  template <class Parse>
  Value nested(Parse parse_inner) {
    // The statement's own expression is no nesting.
    if (depth_++ > max_nesting)
      throw Mistake{next().at, fmt::format("nested deeper than the limit of {}; use temporaries",
                                           max_nesting)};
    const Value value = parse_inner();
    --depth_;
    return value;
  }

  Value expression() {
    return nested([this] {
      const Value condition = binary(1);
      const std::size_t at = next().at;
      if (!take("?")) return condition;
      const Value if_true = expression();
      expect(":");
      return builder_.apply(Kind::choose, {condition, if_true, expression()}, at);
    });
  }

  Value binary(int least_precedence) {
    Value left = unary();
    for (const Operator* joining = nullptr; (joining = operator_of(next().text)) != nullptr &&
                                            joining->precedence >= least_precedence;) {
      const std::size_t at = advance().at;
      if (joining->kind == Kind::multiply && next_is("*")) throw Mistake{at, hint_for("^")};
      Value right = binary(joining->precedence + 1);
      if (joining->is_mirrored) std::swap(left, right);
      left = builder_.apply(joining->kind, {left, right}, at);
    }
    return left;
  }

  Value unary() {
    const std::size_t at = next().at;
    const auto operand = [this] { return nested([this] { return unary(); }); };
    if (take("-")) return builder_.apply(Kind::negate, {operand()}, at);
    if (take("!")) return builder_.apply(Kind::logical_not, {operand()}, at);
    if (take("+")) return operand();
    if (next_is("(") && is_type(next(1).text) && next(2).text == ")") {
      const Strings type{std::string(next(1).text)};
      position_ += 3;
      return converted(operand(), type, at);
    }
    return primary();
  }

  Value primary() {
    if (take("(")) {
      const Value value = expression();
      expect(")");
      return value;
    }
    if (next().kind == Token::Kind::number) {
      const Token& number = advance();
      return builder_.number(number.number, number.is_integer, number.at);
    }
    if (!is_name()) fail("a number, a name or an element such as x[i]");
    const Token& name = advance();
    if (take("(")) return call(name);
    const auto element = subscript_of(name);
    return element ? builder_.load(*element, name.at) : builder_.named(name);
  }

  Value call(const Token& name) {
    const auto kind = function_named(name.text);
    if (!kind && !is_type(name.text)) {
      throw Mistake{
          name.at,
          fmt::format(
              "'{:.40}' is not a function here; choose from {}, or write an element as x[i]",
              name.text, function_names())};
    }
    std::vector<Value> arguments;
    do {
      arguments.push_back(expression());
    } while (take(","));
    expect(")");
    if (const unsigned wanted = kind ? info(*kind).operands : 1; arguments.size() != wanted) {
      throw Mistake{name.at, fmt::format("{} has {} here; give it {}", name.text,
                                         plural(arguments.size(), "argument"), wanted)};
    }
    return kind ? builder_.apply(*kind, arguments, name.at)
                : converted(arguments[0], {std::string(name.text)}, name.at);
  }

  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  unsigned depth_ = 0;
  Builder builder_;
};

}  // namespace

Tree parse_body(std::string_view body) {
  Tree tree = Parser(body).parse();
  tree.body = body;
  return tree;
}

}  // namespace vbench::loop
