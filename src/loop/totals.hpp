// What a loop's reduction must come to, gathered over threads and ranks.
#pragma once

#include "loop/arithmetic.hpp"

namespace vbench::loop {

enum class Agreement {
  right,
  drifted,  // further than rounding usually moves a sum, but not further than it can
  wrong,
};

template <class T, bool = std::is_integral_v<T>>
class ExpectedTotal {
 public:
  using Term = typename Integers<T>::Value;

  void add(Combiner combiner, const Term& term) {
    const Kind joining = combiner == Combiner::sum       ? Kind::add
                         : combiner == Combiner::maximum ? Kind::max
                                                         : Kind::min;
    total_ = is_empty_ ? term : Integers<T>(false).apply(joining, total_, term, {});
    is_empty_ = false;
  }
  void join(Combiner combiner, const ExpectedTotal& other) {
    if (!other.is_empty_) add(combiner, other.total_);
  }

  [[nodiscard]] bool is_defined() const { return total_.is_defined(); }
  [[nodiscard]] bool overflows() const { return false; }
  [[nodiscard]] auto rounded() const { return total_.rounded(); }
  [[nodiscard]] Agreement judge(Combiner /*combiner*/, T actual) const {
    return total_.admits(actual) ? Agreement::right : Agreement::wrong;
  }

 private:
  Term total_;
  bool is_empty_ = true;
};

template <class T>
class ExpectedTotal<T, false> {
 public:
  using Term = typename Fractions<T>::Value;

  void add(Combiner combiner, const Term& term) {
    ExpectedTotal one;
    one.total_ = term.value;
    one.error_ = term.error;
    one.sizes_ = term.size();
    one.squares_ = static_cast<long double>(term.size()) * term.size();
    one.count_ = 1;
    if (term.error > 0 || !(term.size() < 0x1p16) ||
        static_cast<int>(16 * term.size()) != 16 * term.size()) {
      one.grain_ = 0;
    } else if (static_cast<int>(term.size()) != term.size()) {
      one.grain_ = 1.0 / 16;
    }
    join(combiner, one);
  }

  void join(Combiner combiner, const ExpectedTotal& other) {
    if (other.count_ == 0) return;
    if (combiner == Combiner::sum) {
      total_ += other.total_;
      error_ += other.error_;
    } else {
      if (count_ == 0 || (other.total_ > total_) == (combiner == Combiner::maximum))
        total_ = other.total_;
      error_ = std::max(error_, other.error_);
    }
    sizes_ += other.sizes_;
    squares_ += other.squares_;
    count_ += other.count_;
    grain_ = std::min(grain_, other.grain_);
  }

  [[nodiscard]] bool is_defined() const { return !std::isnan(sizes_); }
  [[nodiscard]] bool overflows() const { return partial_sums() > std::numeric_limits<T>::max(); }
  // In any order, so that one lost term shows however many there are.
  [[nodiscard]] bool is_exact() const {
    return grain_ > 0 && partial_sums() * epsilon <= 2 * grain_;
  }
  [[nodiscard]] T rounded() const { return static_cast<T>(total_); }

  [[nodiscard]] Agreement judge(Combiner combiner, T actual) const {
    const long double off = std::abs(actual - total_) - error_;
    if (combiner != Combiner::sum || is_exact())
      return off <= 0 ? Agreement::right : Agreement::wrong;
    const auto count = static_cast<double>(count_);
    const long double rounding = epsilon * partial_sums();
    if (off <= std::min(count, 2 * std::sqrt(count)) * rounding) return Agreement::right;
    return off <= std::min(count / 2, 1 / epsilon) * rounding ? Agreement::drifted
                                                              : Agreement::wrong;
  }

 private:
  static constexpr double epsilon = std::numeric_limits<T>::epsilon();

  // How large they get, unless the terms were sorted by sign.
  [[nodiscard]] long double partial_sums() const {
    return std::min<long double>(sizes_, std::abs(total_) + 8 * std::sqrt(squares_));
  }

  long double total_ = 0;
  long double squares_ = 0;
  double error_ = 0;  // that the terms bring along
  double sizes_ = 0;
  double grain_ = 1;  // all terms are exact multiples of this, unless it is zero
  std::uint64_t count_ = 0;
};

}  // namespace vbench::loop
