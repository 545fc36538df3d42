// A whole backend: every op and type, with the standard library's algorithms.
#include <algorithm>
#include <functional>
#include <numeric>
#include <vbench/backend.hpp>
#include <vector>

namespace {
using namespace vbench;

class Example final : public Backend {
 public:
  static Description describe() { return {.name = "example", .summary = "std::transform"}; }

  void prepare(const Case& c) override {
    case_ = c;
    for (const Array array : {Array::a, Array::b, Array::c})
      storage(array).resize(length(array) * info(c.type).size);
  }

  // vbench writes the inputs here, and checks the output here.
  View view(Array array) override { return {storage(array).data(), 0, length(array)}; }

  double compute(std::uint64_t repeats) override {
    return with_kernel(case_.op, case_.type, [&]<Op op, class T>() {
      return host_seconds([this] { run<op, T>(); }, repeats);
    });
  }

 private:
  template <Op op, class T>
  void run() {
    const T* a = static_cast<T*>(view(Array::a).data);
    const T* b = reads_b<op> ? static_cast<T*>(view(Array::b).data) : a;
    T* out = static_cast<T*>(view(info(op).output).data);
    const auto element = [k = case_.intensity](T x, T y) {
      return evaluate<op>(x, y, constant_of<T>(op), k);
    };
    if constexpr (reduces<op>) {
      *out = std::transform_reduce(a, a + case_.n, b, T{0}, std::plus{}, element);
    } else {
      std::transform(a, a + case_.n, b, out, element);
    }
  }

  // A reduction's result is the one element of c.
  [[nodiscard]] std::uint64_t length(Array array) const {
    const OpInfo& op = info(case_.op);
    const bool whole = array == Array::a || (array == Array::b ? op.reads_b : op.writes_c());
    return whole ? case_.n : 1;
  }

  std::vector<std::byte>& storage(Array array) {
    return arrays_.at(static_cast<std::size_t>(array));
  }

  Case case_;
  std::array<std::vector<std::byte>, 3> arrays_;
};

}  // namespace

VBENCH_BACKEND(Example)
