// The oracle's arithmetic: each value in more precision than a backend's, with a bound on how far a
// right backend may be from it. It shares nothing with the generated code.
#pragma once

#include <cmath>
#include <limits>

#include "loop/tree.hpp"

namespace vbench::loop {

template <class T>
class Fractions {
 public:
  using Precise = std::conditional_t<sizeof(T) == 4, double, long double>;

  // NaN stands for what overflows, is undefined, or may be either within its error.
  struct Value {
    Precise value = 0;
    double error = 0;

    [[nodiscard]] bool is_defined() const { return !std::isnan(value); }
    [[nodiscard]] double size() const { return std::abs(static_cast<double>(value)); }
    [[nodiscard]] bool admits(T actual) const { return std::abs(actual - value) <= error; }
    [[nodiscard]] T rounded() const { return static_cast<T>(value); }
  };

  explicit Fractions(bool is_fast)
      : is_fast_(is_fast),
        unit_((is_fast ? 16 : 1) * std::numeric_limits<T>::epsilon()),
        least_(is_fast ? std::numeric_limits<T>::min() : 4 * std::numeric_limits<T>::denorm_min()) {
  }

  [[nodiscard]] Value apply(Kind kind, const Value& a, const Value& b, const Value& c) const {
    switch (kind) {
      case Kind::negate: return {-a.value, a.error};
      case Kind::abs: return {std::abs(a.value), a.error};
      case Kind::add: return sum(a, b);
      case Kind::subtract: return sum(a, {-b.value, b.error});
      case Kind::multiply: return product(a, b);
      case Kind::fma: return sum(product(a, b), c);
      case Kind::divide: return quotient(a, b);
      case Kind::min:
      case Kind::max: return extreme(a, b, kind == Kind::max);
      case Kind::less: return comparison(a, b, a.value < b.value);
      case Kind::less_equal: return comparison(a, b, a.value <= b.value);
      case Kind::equal: return comparison(a, b, a.value == b.value);
      case Kind::not_equal: return comparison(a, b, a.value != b.value);
      case Kind::logical_not: return choice(a, {0}, {1});
      case Kind::both: return choice(a, choice(b, {1}, {0}), {0});
      case Kind::either: return choice(a, {1}, choice(b, {1}, {0}));
      case Kind::choose: return choice(a, b, c);
      case Kind::sqrt: return root(a);
      case Kind::pow: return power(a, b);
      default: return elementary(kind, a);
    }
  }

 private:
  static constexpr Value undefined{std::numeric_limits<Precise>::quiet_NaN()};
  // In units of the last place: what glibc's vector functions and CUDA's both keep to.
  static constexpr double library_units = 4;

  [[nodiscard]] Value bounded(Precise value, double error) const {
    const bool fits = std::abs(value) + error <= std::numeric_limits<T>::max();
    return fits ? Value{value, error + least_} : undefined;
  }

  // Such as the whole numbers of a rehearsal, on which no operation rounds.
  static bool is_short(Precise value) {
    const auto sixteenths = 16 * static_cast<double>(value);
    return std::abs(sixteenths) < 0x1p16 && static_cast<int>(sixteenths) == 16 * value;
  }

  // By the operands' sizes, since relaxed math may add in another order.
  [[nodiscard]] Value sum(const Value& a, const Value& b) const {
    const double inherited = a.error + b.error;
    if (inherited == 0 && is_short(a.value) && is_short(b.value)) return {a.value + b.value};
    const Value plain{a.value + b.value};
    return bounded(plain.value, inherited + unit_ * (inherited + (is_fast_ ? a.size() + b.size()
                                                                           : plain.size())));
  }

  [[nodiscard]] Value product(const Value& a, const Value& b) const {
    const Value plain{a.value * b.value};
    if (a.error + b.error == 0 && is_short(a.value) && is_short(b.value) && is_short(plain.value))
      return plain;
    const double inherited = a.size() * b.error + b.size() * a.error + a.error * b.error;
    return bounded(plain.value, inherited + unit_ * (plain.size() + inherited));
  }

  [[nodiscard]] Value quotient(const Value& a, const Value& b) const {
    if (!(b.size() > b.error)) return undefined;
    const Value plain{a.value / b.value};
    const double inherited = (a.error + plain.size() * b.error) / (b.size() - b.error);
    return bounded(plain.value, inherited + unit_ * (plain.size() + inherited));
  }

  [[nodiscard]] Value root(const Value& a) const {
    if (!(a.value >= a.error)) return undefined;
    const Value plain{std::sqrt(a.value)};
    return bounded(plain.value, (a.error > 0 ? a.error / plain.size() : 0) + unit_ * plain.size());
  }

  // Relaxed math goes through the logarithm, so it takes no negative base.
  [[nodiscard]] Value power(const Value& a, const Value& b) const {
    if (!a.is_defined() || !b.is_defined()) return undefined;
    if (a.value == 0 && a.error == 0) return b.value > b.error ? Value{} : undefined;
    if (a.size() <= a.error || (a.value < 0 && (b.error > 0 || is_fast_))) return undefined;
    const Value plain{std::pow(a.value, b.value)};
    const double logarithm = std::abs(std::log(a.size()));
    const double of_logarithm = a.error / (a.size() - a.error);
    const double of_exponent = (b.size() + b.error) * of_logarithm + logarithm * b.error;
    const double units = library_units + (is_fast_ ? b.size() * (1 + logarithm) : 0);
    return bounded(plain.value, plain.size() * std::expm1(of_exponent + units * unit_));
  }

  // The allowances for relaxed math are those of a GPU's quick functions.
  [[nodiscard]] Value elementary(Kind kind, const Value& a) const {
    const double relaxed = is_fast_ ? unit_ * (1 + a.size()) : 0;
    const double own = library_units * unit_;
    if (kind == Kind::exp) {
      const Value plain{std::exp(a.value)};
      return bounded(plain.value, plain.size() * std::expm1(a.error + own + relaxed));
    }
    if (kind == Kind::log) {
      if (!(a.value > a.error)) return undefined;
      const Value plain{std::log(a.value)};
      return bounded(plain.value,
                     a.error / (a.size() - a.error) + own * plain.size() + (is_fast_ ? unit_ : 0));
    }
    if (kind == Kind::tanh) {
      const Value plain{std::tanh(a.value)};
      return bounded(plain.value,
                     a.error + (is_fast_ && sizeof(T) == 4 ? 0x1p-10 : own) * plain.size());
    }
    const Value plain{kind == Kind::sin ? std::sin(a.value) : std::cos(a.value)};
    return bounded(plain.value, a.error + own * plain.size() + relaxed);
  }

  static Value extreme(const Value& a, const Value& b, bool greater) {
    if (!a.is_defined() || !b.is_defined()) return undefined;
    const Value& winner = (a.value > b.value) == greater ? a : b;
    return are_close(a, b) ? Value{winner.value, std::max(a.error, b.error)} : winner;
  }

  static bool are_close(const Value& a, const Value& b) {
    return a.error + b.error > 0 && std::abs(a.value - b.value) <= a.error + b.error;
  }

  static Value comparison(const Value& a, const Value& b, bool holds) {
    if (!a.is_defined() || !b.is_defined()) return undefined;
    return are_close(a, b) ? Value{0.5, 0.5} : Value{holds ? Precise{1} : Precise{0}};
  }

  // Too close to call, either branch is right.
  static Value choice(const Value& condition, const Value& a, const Value& b) {
    if (!condition.is_defined()) return undefined;
    if (!are_close(condition, {0})) return condition.value != 0 ? a : b;
    const Value half_apart{(a.value - b.value) / 2};
    const double room =
        std::max(a.error, b.error) + std::numeric_limits<T>::epsilon() * (a.size() + b.size());
    return {b.value + half_apart.value, half_apart.size() + room};
  }

  bool is_fast_;
  double unit_;   // of rounding
  double least_;  // for underflow
};

// Integers wrap, and are ordered and divided as signed.
template <class T>
class Integers {
 public:
  using Signed = std::make_signed_t<T>;

  struct Value {
    T value = 0;
    bool divides_by_zero = false;

    [[nodiscard]] bool is_defined() const { return !divides_by_zero; }
    [[nodiscard]] bool admits(T actual) const { return actual == value; }
    [[nodiscard]] Signed rounded() const { return static_cast<Signed>(value); }
  };

  explicit Integers(bool /*is_fast*/) {}

  [[nodiscard]] Value apply(Kind kind, const Value& a, const Value& b, const Value& c) const {
    if (!a.is_defined()) return a;
    if (kind == Kind::choose) return a.value != 0 ? b : c;
    if (kind == Kind::both && a.value == 0) return {0};
    if (kind == Kind::either && a.value != 0) return {1};
    const unsigned operands = info(kind).operands;
    if ((operands > 1 && !b.is_defined()) || (operands > 2 && !c.is_defined()) ||
        (kind == Kind::divide && b.value == 0))
      return {0, true};
    return {defined(kind, a, b, c)};
  }

 private:
  static T defined(Kind kind, const Value& a, const Value& b, const Value& c) {
    switch (kind) {
      case Kind::negate: return 0 - a.value;
      case Kind::abs: return a.rounded() < 0 ? 0 - a.value : a.value;
      case Kind::add: return a.value + b.value;
      case Kind::subtract: return a.value - b.value;
      case Kind::multiply: return a.value * b.value;
      case Kind::fma: return a.value * b.value + c.value;
      case Kind::divide:
        return b.rounded() == -1 ? 0 - a.value : static_cast<T>(a.rounded() / b.rounded());
      case Kind::min: return static_cast<T>(std::min(a.rounded(), b.rounded()));
      case Kind::max: return static_cast<T>(std::max(a.rounded(), b.rounded()));
      case Kind::less: return a.rounded() < b.rounded();
      case Kind::less_equal: return a.rounded() <= b.rounded();
      case Kind::equal: return a.value == b.value;
      case Kind::not_equal: return a.value != b.value;
      case Kind::logical_not: return a.value == 0;
      case Kind::both:
      case Kind::either: return b.value != 0;
      default: return a.value;
    }
  }
};

template <class T>
using Arithmetic = std::conditional_t<std::is_integral_v<T>, Integers<T>, Fractions<T>>;

}  // namespace vbench::loop
