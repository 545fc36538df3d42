#include "worker/verifier.hpp"

#include <fmt/format.h>

#include <vbench/layout.hpp>

#include "worker/expectation.hpp"
#include "worker/inputs.hpp"
#include "worker/views.hpp"

namespace vbench {
namespace {

template <Op op, class T>
class TypedVerifier final : public Verifier {
  using OwnTotals = Totals<combiner_of<op>, T>;

 public:
  TypedVerifier(Plugin& plugin, Team& team, const Case& c, std::uint64_t seed)
      : plugin_(plugin),
        team_(team),
        n_(c.n),
        seed_(seed),
        a_(seed, Array::a),
        b_(seed, Array::b),
        map_(c.intensity) {}

  [[nodiscard]] bool rehearses_exactly() const override {
    return reduces<op> && !std::is_integral_v<T>;
  }

  void write_inputs(Inputs kind) override {
    const bool rehearses = kind == Inputs::rehearsal;
    const std::uint64_t seed = seed_ + (rehearses ? ++rehearsals_ * past_every_seed : 0);
    exact_ = rehearses && rehearses_exactly();
    a_ = exact_ ? Input<T>::exact(seed, Array::a, n_) : Input<T>(seed, Array::a);
    b_ = exact_ ? Input<T>::exact(seed, Array::b, n_) : Input<T>(seed, Array::b);
    for (const Array input : inputs_of(op)) fill(input);
    if constexpr (reduces<op>) total_ = reference().expected(n_, exact_);
  }

  void reset_output() override {
    if constexpr (info(op).in_place()) {
      fill(info(op).output);
    } else {
      poison(view_of(info(op).output), sizeof(T), team_);
    }
  }

  void check(std::uint64_t steps) override {
    if constexpr (info(op).in_place()) map_ = MapExpectation<op, T>(0, steps_ = steps);
    const View view = view_of(info(op).output);
    require_shown(view, length_of(info(op).output), team_);
    const std::string fault = team_.first_text(describe_fault(view));
    if (!fault.empty()) throw WrongResult(fault);
  }

  Json peek(std::uint64_t count) override {
    const View view = view_of(info(op).output);
    Json values = Json::array();
    for (std::uint64_t i = 0; i < std::min(count, view.count); ++i) {
      values.push_back({{"index", view.first + i},
                        {"actual", shown(static_cast<const T*>(view.data)[i])},
                        {"expected", shown(expected_at(view.first + i).value)}});
    }
    return values;
  }

 private:
  [[nodiscard]] std::uint64_t length_of(Array array) const { return info(op).length(array, n_); }

  View view_of(Array array) { return clipped(plugin_.view(array), length_of(array)); }

  void fill(Array array) {
    const Input<T> source = array == Array::a ? a_ : b_;
    const View view = view_of(array);
    in_parallel(view.count, team_.cpus(), [view, source](unsigned, Slice slice) {
      T* const data = static_cast<T*>(view.data);
      const Input<T> input = source;  // a local copy cannot alias the array
      const std::uint64_t offset = view.first;
      for (std::uint64_t i = slice.first; i < slice.first + slice.count; ++i)
        data[i] = input[offset + i];
    });
  }

  OwnTotals totals_of(std::uint64_t first, std::uint64_t end) const {
    // Short runs in double lose nothing that matters, and are far quicker than long double.
    using Run = std::conditional_t<std::is_integral_v<T>, T, double>;
    constexpr std::uint64_t run_length = 256;
    OwnTotals totals;
    for (; first < end; first += run_length) {
      Run total = ReductionOf<op, Run>::identity;
      double squares = 0;
      for (std::uint64_t i = first; i < std::min(end, first + run_length); ++i) {
        const Run term = formula<op, Run>(a_[i], b_[i], constant_of<T>(op));
        total = ReductionOf<op, Run>::combine(total, term);
        if constexpr (!std::is_integral_v<T>) squares += term * term;
      }
      totals.join({total, squares});
    }
    return totals;
  }

  OwnTotals reference() {
    const Slice mine = slice_of(n_, team_.rank(), team_.ranks());
    std::vector<OwnTotals> parts(parts_for(mine.count, team_.cpus()));
    in_parallel(mine.count, team_.cpus(), [&](unsigned part, Slice slice) {
      parts[part] = totals_of(mine.first + slice.first, mine.first + slice.first + slice.count);
    });
    const auto joined = [](const std::vector<OwnTotals>& all) {
      OwnTotals totals;
      for (const auto& part : all) totals.join(part);
      return totals;
    };
    return joined(team_.gather(joined(parts)));
  }

  [[nodiscard]] Expected<T> expected_at([[maybe_unused]] std::uint64_t index) const {
    if constexpr (reduces<op>) {
      return total_;
    } else {
      return map_(a_[index], b_[index]);
    }
  }

  [[nodiscard]] std::string describe_fault(const View& view) const {
    const T* const data = static_cast<const T*>(view.data);
    std::vector<std::uint64_t> firsts(parts_for(view.count, team_.cpus()), view.count);
    in_parallel(view.count, team_.cpus(), [&](unsigned part, Slice slice) {
      std::uint64_t i = slice.first;
      const std::uint64_t end = slice.first + slice.count;
      while (i < end && expected_at(view.first + i).admits(data[i])) ++i;
      if (i < end) firsts[part] = i;
    });
    const std::uint64_t wrong = std::ranges::min(firsts);
    if (wrong == view.count) return {};
    const std::uint64_t index = view.first + wrong;
    return fmt::format("{} is {}, expected {}{}{}{}",
                       reduces<op> ? "the result" : fmt::format("index {}", index),
                       shown(data[wrong]), shown(expected_at(index).value),
                       steps_ > 1 ? fmt::format(" after {} repeats", steps_) : "",
                       exact_ ? " (on inputs whose sum is exact in any order)" : "",
                       team_.ranks() > 1 ? fmt::format(" on rank {}", team_.rank()) : "");
  }

  Plugin& plugin_;
  Team& team_;
  std::uint64_t n_;
  std::uint64_t seed_;
  Input<T> a_;
  Input<T> b_;
  MapExpectation<op, T> map_;
  Expected<T> total_{};
  bool exact_ = false;
  std::uint64_t rehearsals_ = 0;
  std::uint64_t steps_ = 1;
};

}  // namespace

std::unique_ptr<Verifier> Verifier::make(Plugin& plugin, Team& team, const Case& c,
                                         std::uint64_t seed) {
  return with_known_kernel(c.op, c.type, [&]<Op op, class T>() -> std::unique_ptr<Verifier> {
    return std::make_unique<TypedVerifier<op, T>>(plugin, team, c, seed);
  });
}

}  // namespace vbench
