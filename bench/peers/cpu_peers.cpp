// The shipped CPU engine beside the plain loop, OpenBLAS and memcpy, on the same arrays and
// threads.
#include <cblas.h>

#include <iostream>

#include "contest.hpp"
#include "cpu/cpu_backend.hpp"
#include "cpu/threads.hpp"
#include "plain_loop.hpp"
#include "system/binding.hpp"
#include "worker/inputs.hpp"

namespace vbench {
namespace {

using SliceWork = void (*)(const Operands&, std::size_t element_size);

// asum moves the same bytes as a sum. BLAS has no out-of-place add, scale or triad.
template <class T, auto copy, auto axpy, auto dot, auto asum>
SliceWork blas_routine(Op op) {
  static constexpr auto in = [](const void* array) { return static_cast<const T*>(array); };
  static constexpr auto out = [](const Operands& x) { return static_cast<T*>(x.out); };
  static constexpr auto n = [](const Operands& x) { return static_cast<int>(x.n); };
  switch (op) {
    case Op::copy: return [](const Operands& x, std::size_t) { copy(n(x), in(x.a), 1, out(x), 1); };
    case Op::axpy:
      return [](const Operands& x, std::size_t) { axpy(n(x), 3, in(x.a), 1, out(x), 1); };
    case Op::dot:
      return [](const Operands& x, std::size_t) { *out(x) = dot(n(x), in(x.a), 1, in(x.b), 1); };
    case Op::sum: return [](const Operands& x, std::size_t) { *out(x) = asum(n(x), in(x.a), 1); };
    default: return nullptr;
  }
}

SliceWork blas_routine(const Case& c) {
  if (c.type == Type::f64)
    return blas_routine<double, cblas_dcopy, cblas_daxpy, cblas_ddot, cblas_dasum>(c.op);
  if (c.type == Type::f32)
    return blas_routine<float, cblas_scopy, cblas_saxpy, cblas_sdot, cblas_sasum>(c.op);
  return nullptr;
}

// A library's routine runs on each of the same bound threads.
Contender on_slices(const std::string& name, const Case& c, const Arrays& arrays, SliceWork work) {
  return {
      name, [=](std::uint64_t repeats) {
        return host_seconds(
            [&] {
              on_each_thread(c.threads, [&](unsigned thread, unsigned threads) {
                const Slice slice = slice_of(c.n, thread, threads, 16);
                const Arrays part = arrays.from(slice.first * info(c.type).size, c.op);
                double partial = 0;
                work({part[Array::a], part[Array::b],
                      info(c.op).reduces ? static_cast<void*>(&partial) : part[info(c.op).output],
                      slice.count},
                     info(c.type).size);
              });
            },
            repeats);
      }};
}

Arrays prepare(CpuBackend& backend, const Case& c) {
  backend.prepare(c);
  const auto data = [&](Array array) { return static_cast<std::byte*>(backend.view(array).data); };
  for (const Array array : inputs_of(c.op)) {
    with_type(c.type, [&]<class T>() {
      T* const values = reinterpret_cast<T*>(data(array));
      const Input<T> input(1, array);
      on_each_thread(c.threads, [&](unsigned thread, unsigned threads) {
        const Slice slice = slice_of(c.n, thread, threads);
        for (std::uint64_t i = slice.first; i < slice.first + slice.count; ++i)
          values[i] = input[i];
      });
    });
  }
  backend.tune();
  return {{data(Array::a), data(Array::b), data(Array::c)}};
}

void contest(CpuBackend& backend, const Case& c, const std::string& name) {
  const Arrays arrays = prepare(backend, c);
  const Operands whole{arrays[Array::a], arrays[Array::b], arrays[info(c.op).output], c.n};
  std::vector<Contender> contenders{
      {"vbench", [&](std::uint64_t repeats) { return backend.compute(repeats); }},
      {"plain loop", [&](std::uint64_t repeats) {
         return host_seconds([&] { plain_loop(c.op, c.type, whole, c.threads); }, repeats);
       }}};
  if (const SliceWork routine = blas_routine(c))
    contenders.push_back(on_slices("OpenBLAS", c, arrays, routine));
  if (c.op == Op::copy)
    contenders.push_back(on_slices("memcpy", c, arrays, [](const Operands& x, std::size_t size) {
      std::memcpy(x.out, x.a, x.n * size);
    }));
  const std::string details = details_of([&](Notes& notes) { backend.observe(notes); });
  std::cerr << name << details.substr(details.find(" stores=")) << '\n';
  hold_contest(name, static_cast<double>(c.moved_bytes()), contenders);
}

void run(const ContestOptions& options) {
  openblas_set_num_threads(1);
  const Topology& topology = Topology::machine();
  const Cpus allowed = current_affinity();
  CpuBackend backend;
  details_of([&](Notes& notes) { backend.open(notes); });
  for (const unsigned threads : options.threads) {
    for (const OpInfo& op : all_ops) {
      for (const TypeInfo& type : all_types) {
        Case c{op.op, type.type, options.n};
        c.threads = threads;
        c.services = &binding_services();
        c.cpus = topology.place_threads(allowed, threads);
        c.private_cache_bytes = topology.cache_bytes(2, c.cpus);
        c.cache_bytes = topology.last_level_bytes(c.cpus);
        c.numa_nodes = topology.numa_nodes(c.cpus);
        const std::string name = contest_name("cpu", c) + "/threads=" + std::to_string(threads);
        if (op.op != Op::poly && is_wanted(options, name)) contest(backend, c, name);
      }
    }
  }
}

}  // namespace
}  // namespace vbench

int main(int argc, char** argv) try {
  vbench::run(vbench::start_contests(argc, argv));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
