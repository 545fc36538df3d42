// A plugin as it was written for interface 2, with an axis of its own, services, loops and choices.
// Neither it nor include/ beside it may ever change.
#include <dlfcn.h>

#include <sstream>
#include <vbench/arena.hpp>
#include <vbench/backend.hpp>
#include <vbench/layout.hpp>

namespace {
using namespace vbench;

using Iteration = void(std::byte* const* arrays, const double* scalars, double* terms,
                       std::uint64_t i);

constexpr const char* terms_of_statements = R"(#include <cmath>
#include <cstdint>
using T = double;
#define ordered(value) (value)
#define math_divide(a, b) ((a) / (b))
#define math_abs std::fabs
#define math_min std::fmin
#define math_max std::fmax
#define math_fma std::fma
#define math_sqrt std::sqrt
#define math_exp std::exp
#define math_log std::log
#define math_sin std::sin
#define math_cos std::cos
#define math_tanh std::tanh
#define math_pow std::pow
extern "C" void iteration(char* const* arrays, const T* scalars, T* terms, std::uint64_t i) {
  T in[256], out[256];
  struct { T *out, *terms; } made{out, terms};
)";

std::string element_of(const Access& access) {
  std::ostringstream text;
  text << "((T*)arrays[" << access.array << "])[" << access.offset << " + ";
  if (access.indirect != 0) {
    text << "((std::uint32_t*)arrays[" << access.index_array << "])[i]]";
  } else {
    text << access.stride << " * i]";
  }
  return text.str();
}

std::string source_of(const Case& c) {
  std::ostringstream reads;
  std::ostringstream writes;
  unsigned read_count = 0;
  unsigned write_count = 0;
  for (const Access& access : c.loop->accesses) {
    const ArrayShape shape = c.loop->shape_of(static_cast<Array>(access.array), c.type, c.n);
    if (shape.element_bytes == sizeof(LoopIndex)) continue;
    if (access.written != 0) {
      writes << element_of(access) << " = out[" << write_count++ << "];\n";
    } else {
      reads << "in[" << read_count++ << "] = " << element_of(access) << ";\n";
    }
  }
  return terms_of_statements + reads.str() + c.loop->statements + '\n' + writes.str() + "}\n";
}

std::string module_of(const Case& c) {
  const std::string source = source_of(c);
  const vbench_recipe recipe{.size = sizeof recipe,
                             .source = source.c_str(),
                             .source_suffix = ".cpp",
                             .module_suffix = ".so",
                             .shipped_name = "",
                             .compiler = "c++",
                             .variable = "SECOND_COMPILER",
                             .flags = "-O1 -shared -fPIC",
                             .remedy = "install a C++ compiler"};
  const char* answer = "";
  const int status = c.services->build(&recipe, &answer);
  if (status == VBENCH_SKIPPED) throw Skipped(answer);
  if (status != VBENCH_OK) throw Refused(answer);
  return answer;
}

double identity_of(Combiner combiner) {
  return combiner == Combiner::maximum   ? Reduction<Combiner::maximum, double>::identity
         : combiner == Combiner::minimum ? Reduction<Combiner::minimum, double>::identity
                                         : 0;
}

double combined(Combiner combiner, double total, double term) {
  return combiner == Combiner::maximum   ? std::max(total, term)
         : combiner == Combiner::minimum ? std::min(total, term)
                                         : total + term;
}

class Second final : public Backend {
 public:
  static Description describe() {
    return {.name = "second",
            .summary = "one element after another",
            .types = {"f64"},
            .own_axes = {{"order", {"up", "down"}}},
            .gains = {{"reversing", "order", "up", "down"}},
            .runs_loops = true};
  }

  void build(const Case& c) override { module_of(c); }

  void prepare(const Case& c) override {
    case_ = c;
    const Layout layout(c);
    if (arena_.reserve(layout.bytes())) arena_.populate(*c.services, -1);
    arrays_ = layout.at(arena_.data());
    if (!c.loop) return;
    void* const module = dlopen(module_of(c).c_str(), RTLD_NOW);
    if (module == nullptr) throw Refused(dlerror());
    iteration_ = reinterpret_cast<Iteration*>(dlsym(module, "iteration"));
  }

  View view(Array array) override { return whole_view(arrays_, array, case_); }

  double compute(std::uint64_t repeats) override {
    if (case_.loop) return host_seconds([this] { run_loop(); }, repeats);
    return with_kernel(case_.op, Type::f64, [&]<Op op, class>() {
      return host_seconds([this] { run_op<op>(); }, repeats);
    });
  }

  Execution observe(Notes& details) override {
    details.set("tuning", case_.tuning.empty() ? "choice=own" : case_.tuning);
    Execution execution{};
    execution.method = 3;
    return execution;
  }

 private:
  template <class Work>
  void each_iteration(Work&& work) const {
    const bool is_up = case_.axis("order") == "up";
    for (std::uint64_t i = 0; i < case_.n; ++i) work(is_up ? i : case_.n - 1 - i);
  }

  [[nodiscard]] double* values(Array array) const {
    return reinterpret_cast<double*>(arrays_[array]);
  }

  template <Op op>
  void run_op() const {
    const double* const a = values(Array::a);
    const double* const b = reads_b<op> ? values(Array::b) : a;
    double* const out = values(info(op).output);
    if constexpr (reduces<op>) *out = 0;
    each_iteration([&](std::uint64_t i) {
      const double value = evaluate<op>(a[i], b[i], constant_of<double>(op), case_.intensity);
      if constexpr (reduces<op>) {
        *out += value;
      } else {
        out[i] = value;
      }
    });
  }

  void run_loop() const {
    const Loop& loop = *case_.loop;
    std::vector<double> scalars(loop.scalars.size() / sizeof(double));
    std::ranges::copy(loop.scalars, reinterpret_cast<char*>(scalars.data()));
    std::vector<double> terms(loop.combiners.size());
    double* const totals = values(loop.totals_array());
    std::ranges::transform(loop.combiners, totals, identity_of);
    each_iteration([&](std::uint64_t i) {
      iteration_(arrays_.starts.data(), scalars.data(), terms.data(), i);
      for (std::size_t k = 0; k < terms.size(); ++k)
        totals[k] = combined(loop.combiners[k], totals[k], terms[k]);
    });
  }

  Case case_;
  Arena arena_;
  Arrays arrays_;
  Iteration* iteration_ = nullptr;
};

}  // namespace

VBENCH_BACKEND(Second)
