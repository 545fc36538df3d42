#include "regions.hpp"

#include <openacc.h>

#include <utility>

#include "gang_totals.hpp"

#define VBENCH_ACC(directive) VBENCH_PRAGMA(acc directive)
#define VBENCH_PRAGMA(text) _Pragma(#text)

// These clauses copy only what is not present, so one region serves both transfers.
#define VBENCH_MAP_DATA \
  copyin(a [0:n], b [0:read_b]) copyout(c [0:written_c]) copy(in_place [0:changed_b])
#define VBENCH_REDUCE_DATA(combiner) copyin(a [0:n], b [0:read_b]) reduction(combiner : total)

namespace vbench::acc {
namespace {

// All loads come before the first store, which the compiler cannot arrange: the arrays may overlap.
template <Op op, unsigned length, class T, std::size_t... row>
VBENCH_FORMULA void map_lane(const T* a, const T* b, T* out, T s, unsigned k,
                             std::index_sequence<row...> /*rows*/) {
  const T values[] = {
      evaluate<op, T>(a[row * length], reads_b<op> ? b[row * length] : T{}, s, k)...};
  ((out[row * length] = values[row]), ...);
}

template <Op op, class T>
VBENCH_FORMULA T term_at(const T* a, const T* b, std::uint64_t i) {
  constexpr T s = constant_of<T>(op);
  return formula<op, T>(a[i], reads_b<op> ? b[i] : T{}, s);
}

template <Op op, unsigned length, class T, unsigned row = 0>
VBENCH_FORMULA T reduce_rows(const T* a, const T* b) {
  const T term = term_at<op>(a, b, row * length);
  if constexpr (row + 1 == elements_a_lane) {
    return term;
  } else {
    return ReductionOf<op, T>::combine(term, reduce_rows<op, length, T, row + 1>(a, b));
  }
}

// A reduction, for total_of_gangs().
template <Op op, class T>
struct Terms {
  struct Totals {
    T values[1] = {ReductionOf<op, T>::identity};
    VBENCH_FORMULA void join(const T* terms) {
      values[0] = ReductionOf<op, T>::combine(values[0], *terms);
    }
  };

  const T* a;
  const T* b;
  std::uint64_t n;
  std::uint64_t gangs;

  template <unsigned length>
  [[nodiscard]] VBENCH_FORMULA Totals at_lane(std::uint64_t lane) const {
    const std::uint64_t first = first_of_lane<length>(lane);
    if (first + (elements_a_lane - 1) * length < n)
      return {{reduce_rows<op, length>(a + first, b + first)}};
    Totals own;
    for (std::uint64_t i = first; i < n; i += length) {
      const T term = term_at<op>(a, b, i);
      own.join(&term);
    }
    return own;
  }
};

using Rows = std::make_index_sequence<elements_a_lane>;

template <Op op, class T, Style style, unsigned length = 0>
void map(const Region& region) {
  constexpr bool changes_b = info(op).in_place();
  const std::uint64_t n = region.n;
  const std::uint64_t read_b = reads_b<op> && !changes_b ? n : 0;
  const std::uint64_t written_c = changes_b ? 0 : n;
  const std::uint64_t changed_b = changes_b ? n : 0;
  const T* a = static_cast<const T*>(region.a);
  const T* b = read_b > 0 ? static_cast<const T*>(region.b) : nullptr;
  T* c = changes_b ? nullptr : static_cast<T*>(region.c);
  T* in_place = changes_b ? static_cast<T*>(region.b) : nullptr;
  const T s = constant_of<T>(op);
  const unsigned k = region.intensity;
#define VBENCH_B (changes_b ? in_place : reads_b<op> ? b : a)
#define VBENCH_OUT (changes_b ? in_place : c)
  if constexpr (style == Style::naive) {
    VBENCH_ACC(parallel loop VBENCH_MAP_DATA)
    for (std::uint64_t i = 0; i < n; ++i) VBENCH_OUT[i] = evaluate<op, T>(a[i], VBENCH_B[i], s, k);
  } else if constexpr (style == Style::kernels) {
    VBENCH_ACC(kernels loop independent VBENCH_MAP_DATA)
    for (std::uint64_t i = 0; i < n; ++i) VBENCH_OUT[i] = evaluate<op, T>(a[i], VBENCH_B[i], s, k);
  } else {
    const std::uint64_t lanes = lanes_for<length>(n);
    const int gangs = static_cast<int>(region.gangs);
    VBENCH_ACC(parallel loop gang vector num_gangs(gangs) vector_length(length) VBENCH_MAP_DATA)
    for (std::uint64_t lane = 0; lane < lanes; ++lane) {
      const std::uint64_t first = first_of_lane<length>(lane);
      if (first + (elements_a_lane - 1) * length < n) {
        map_lane<op, length, T>(a + first, VBENCH_B + first, VBENCH_OUT + first, s, k, Rows{});
      } else {
        for (std::uint64_t i = first; i < n; i += length)
          VBENCH_OUT[i] = evaluate<op, T>(a[i], VBENCH_B[i], s, k);
      }
    }
  }
#undef VBENCH_B
#undef VBENCH_OUT
}

template <Op op, class T, Style style, unsigned length = 0>
void reduce(const Region& region) {
  const std::uint64_t n = region.n;
  const std::uint64_t read_b = reads_b<op> ? n : 0;
  const T* a = static_cast<const T*>(region.a);
  const T* b = reads_b<op> ? static_cast<const T*>(region.b) : nullptr;
  using Total = ReductionOf<op, T>;
  auto total = static_cast<typename Total::Value>(Total::identity);
#define VBENCH_NAIVE(combiner)                           \
  VBENCH_ACC(parallel loop VBENCH_REDUCE_DATA(combiner)) \
  for (std::uint64_t i = 0; i < n; ++i) total = Total::combine(total, term_at<op>(a, b, i));
#define VBENCH_KERNELS(combiner)                                    \
  VBENCH_ACC(kernels loop independent VBENCH_REDUCE_DATA(combiner)) \
  for (std::uint64_t i = 0; i < n; ++i) total = Total::combine(total, term_at<op>(a, b, i));
  if constexpr (style == Style::naive) {
    VBENCH_WITH_OPERATOR(combiner_of<op>, VBENCH_NAIVE)
  } else if constexpr (style == Style::kernels) {
    VBENCH_WITH_OPERATOR(combiner_of<op>, VBENCH_KERNELS)
  } else {
    VBENCH_ACC(data copyin(a [0:n], b [0:read_b])) {
      const auto on_device = [](const T* array) {
        return static_cast<const T*>(acc_deviceptr(const_cast<T*>(array)));
      };
      const Terms<op, T> terms{on_device(a), on_device(reads_b<op> ? b : a), n, region.gangs};
      total = total_of_gangs<length>(terms, n).values[0];
    }
  }
#undef VBENCH_NAIVE
#undef VBENCH_KERNELS
  *static_cast<T*>(region.c) = total;
}

template <Op op, class T, Style style, unsigned length = 0>
void run_style(const Region& region) {
  if constexpr (reduces<op>) {
    reduce<op, T, style, length>(region);
  } else {
    map<op, T, style, length>(region);
  }
}

template <Op op, class T, std::size_t... index>
void run_tuned(const Region& region, std::index_sequence<index...> /*lengths*/) {
  ((region.vector_length == vector_lengths[index]
        ? run_style<op, T, Style::tuned, vector_lengths[index]>(region)
        : void()),
   ...);
}

}  // namespace

void run(const Region& region) {
  with_known_kernel(region.op, region.type, [&]<Op op, class T>() {
    if (region.style == Style::naive) return run_style<op, T, Style::naive>(region);
    if (region.style == Style::kernels) return run_style<op, T, Style::kernels>(region);
    run_tuned<op, T>(region, std::make_index_sequence<vector_lengths.size()>{});
  });
}

unsigned gpu_count() {
  return VBENCH_ACC_OFFLOAD ? static_cast<unsigned>(acc_get_num_devices(acc_device_nvidia)) : 0;
}

void use_device(int index) {
  if (index < 0) return acc_set_device_type(acc_device_host);
  acc_set_device_num(index, acc_device_nvidia);
  // libgomp allocates and frees a few bytes for each launch. While one small allocation lives, the
  // driver keeps their page mapped, which saves a third of a millisecond each time.
  [[maybe_unused]] static void* const anchor = acc_malloc(256);
}

std::uint64_t free_device_bytes(unsigned index) {
  return acc_get_property(static_cast<int>(index), acc_device_nvidia, acc_property_free_memory);
}

bool regions_run_on_gpu() {
  int on_gpu = 0;
  VBENCH_ACC(parallel num_gangs(1) copy(on_gpu))
  on_gpu = acc_on_device(acc_device_not_host);
  return on_gpu != 0;
}

void create_on_device(void* data, std::uint64_t bytes) { acc_create(data, bytes); }
void delete_on_device(void* data, std::uint64_t bytes) { acc_delete(data, bytes); }
void* address_on_device(void* data) { return acc_deviceptr(data); }
void update_device(void* data, std::uint64_t bytes) { acc_update_device(data, bytes); }
void update_host(void* data, std::uint64_t bytes) { acc_update_self(data, bytes); }

void overwrite_on_device(void* data, std::uint64_t bytes) {
  auto* words = static_cast<std::uint32_t*>(data);
  const std::uint64_t count = bytes / sizeof *words;
  VBENCH_ACC(parallel loop gang vector present(words [0:count]))
  for (std::uint64_t i = 0; i < count; ++i) words[i] = ~0U;
}

const char* compiler() { return VBENCH_ACC_COMPILER; }

}  // namespace vbench::acc
