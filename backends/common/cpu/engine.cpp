#include "cpu/engine.hpp"

#include <cstdlib>
#include <optional>

#include "cpu/instruction_set.hpp"
#include "cpu/loop_kernels.hpp"
#include "cpu/threads.hpp"
#include "loops/module.hpp"

namespace vbench {

std::string name_of(const Walk& walk) {
  return (walk.streaming_stores ? "streaming," : "cached,") + std::to_string(walk.streams) + "," +
         std::to_string(walk.prefetch_bytes) +
         (walk.turn_bytes == Walk{}.turn_bytes ? "" : ",long");
}

namespace {

std::string own_cpus(const vbench_services& services) {
  std::vector<std::uint32_t> cpus(services.thread_cpus(nullptr, 0));
  services.thread_cpus(cpus.data(), cpus.size());
  std::string list;
  for (const std::uint32_t cpu : cpus) list += (list.empty() ? "" : ",") + std::to_string(cpu);
  return list;
}

// The first is the default.
std::vector<Walk> walks_with(bool streaming_stores) {
  std::vector<Walk> walks;
  for (const unsigned prefetch : {0U, 2048U}) {
    for (const unsigned streams : {1U, 2U, 4U, 8U})
      walks.push_back({streaming_stores, streams, prefetch});
  }
  for (const unsigned streams : {2U, 4U, 8U})
    walks.push_back({streaming_stores, streams, 2048, 2048});
  return walks;
}

// The walk that VBENCH_WALK names in place of calibration, as in "streaming,4,2048".
std::optional<Walk> fixed_walk() {
  const char* const asked = std::getenv("VBENCH_WALK");
  if (asked == nullptr || *asked == '\0') return std::nullopt;
  for (const bool streaming_stores : {false, true}) {
    for (const Walk& walk : walks_with(streaming_stores)) {
      if (asked == name_of(walk)) return walk;
    }
  }
  throw Refused(std::string("VBENCH_WALK=") + asked +
                " is not a walk; write cached or streaming, then 1, 2, 4 or 8 streams, then 0 or "
                "2048 bytes of prefetch, as in streaming,4,2048; several prefetched streams may "
                "end in ,long");
}

}  // namespace

Description CpuEngine::describe(Description d) {
  d.ops = names_of(known_ops);
  d.axes.insert(d.axes.begin(), "cache");
  d.axes.emplace_back("pages");
  d.variants.insert(d.variants.begin() + 1, {{"naive"}, {"simd"}});
  d.textbook = "simd";  // STREAM is built for the CPU that it measures, and wider loads are faster
  d.runs_loops = true;
  d.gains = {usual_gains::tuning()};
  d.version_notes.emplace_back("instruction_set");
  return d;
}

void CpuEngine::start(Notes& system) {
  choose_instruction_set(system);
#ifdef _OPENMP
  omp_set_dynamic(0);
  system.set("openmp_version", _OPENMP);
#endif
}

void CpuEngine::build(const Case& c) { build_cpu_loop(c); }

std::uint64_t CpuEngine::scratch_bytes(const Case& c) const {
  return c.cold_cache
             ? std::max<std::uint64_t>(3 * (c.cache_bytes + c.private_cache_bytes), 32U << 20U)
             : 0;
}

Arrays CpuEngine::allocate(const Case& c, const Layout& layout) {
  // Pages stay on the NUMA node that first touched them, which suits only the same partition.
  if (c.numa_nodes > 1 && (c.array_bytes() != case_.array_bytes() || c.loop || case_.loop ||
                           info(c.op).arrays_held() > info(case_.op).arrays_held()))
    arena_.release();
  case_ = c;
  choices_ = Choices(c.tuning);
  choose_kernels();
  untouched_ = arena_.reserve(layout.bytes(), c.axis("pages") != "system");
  if (!c.cold_cache) scratch_.release();
  scratch_.reserve(scratch_bytes(c));
  return layout.at(arena_.data());
}

void CpuEngine::choose_kernels() {
  kernel_ = {};
  textbook_ = {};
  if (is_simd_variant(case_.variant)) {
    kernel_ = case_.loop ? tuned_kernel_of_loop(case_) : simd_kernel(case_.op, case_.type);
  } else {
    textbook_ =
        case_.loop ? textbook_of_loop(case_) : textbook_loops(case_.op, case_.type, case_.variant);
  }
}

Operands CpuEngine::operands_of(Slice iterations, void* totals) const {
  if (case_.loop)
    return {.out = totals, .n = iterations.count, .data = &data_, .first = iterations.first};
  const OpInfo& op = info(case_.op);
  const Arrays part = arrays_.from(iterations.first * info(case_.type).size, case_.op);
  return {part[Array::a], part[Array::b], op.reduces ? totals : part[op.output], iterations.count,
          case_.intensity};
}

// An array that the iterations reach anywhere is spread evenly.
void CpuEngine::touch_part(unsigned thread, unsigned threads) const {
  for (const ArrayShape& shape : case_.arrays()) {
    const Slice part = shape.stride == 0 ? slice_of(shape.length, thread, threads)
                                         : shape.part_of(parts_[thread].iterations);
    touch_pages(arrays_[shape.array] + part.first * shape.element_bytes,
                part.count * shape.element_bytes);
  }
}

void CpuEngine::assign(const Arrays& arrays, Slice iterations) {
  arrays_ = arrays;
  if (case_.loop) data_ = data_of(case_, arrays);
  combiners_ = case_.combiners();
  std::byte* const totals = arrays[case_.totals_array()];
  whole_ = operands_of(iterations, totals);
  parts_.assign(case_.threads, {});
  unsigned granted = 0;
  on_each_thread(case_.threads, [&](unsigned thread, unsigned threads) {
    if (thread == 0) granted = threads;
    if (!case_.cpus.empty()) case_.services->bind_thread(case_.cpus[thread]);
    Part& part = parts_[thread];
    part.iterations = slice_of(iterations.count, thread, threads, 64 / info(case_.type).size);
    part.iterations.first += iterations.first;
    part.operands = operands_of(part.iterations,
                                threads > 1 ? static_cast<void*>(&part.partial_results) : totals);
    part.cpus = own_cpus(*case_.services);
    if (untouched_) touch_part(thread, threads);
  });
  parts_.resize(granted);
  held_bytes_ = case_.held_bytes() / case_.n * iterations.count;
  can_stream_ = case_.bytes_where([](const ArrayShape& shape) {
    return !shape.is_read() && shape.stride == 1;
  }) > 0;
  walk_ = fixed_walk().value_or(Walk{held_bytes_ > case_.cache_bytes || case_.cold_cache, 1, 0});
  walk_.streaming_stores &= can_stream_;
  if (case_.variant == "simd") walk_ = {.is_plain = true};
}

// Each thread works on `count` elements of its part, from `first` on.
double CpuEngine::time_window(const Walk& walk, std::uint64_t first, std::uint64_t count) {
  return host_seconds([&] {
    on_each_thread(threads(), [&](unsigned thread, unsigned) {
      const Slice own = parts_[thread].iterations;
      const Slice window{own.first + (first + count <= own.count ? first : 0),
                         std::min(own.count, count)};
      kernel_.run(operands_of(window, &parts_[thread].partial_results), walk);
    });
  });
}

void CpuEngine::tune() {
  constexpr unsigned compute_bound_intensity = 32;
  if (case_.variant != "tuned" || case_.starts_cold() || fixed_walk() ||
      held_bytes_ <= case_.private_cache_bytes || case_.intensity > compute_bound_intensity)
    return;
  std::vector<Walk> offered = walks_with(walk_.streaming_stores);
  if (may_choose_stores())
    std::ranges::copy(walks_with(!walk_.streaming_stores), std::back_inserter(offered));
  walk_ = choices_.choose("walk", offered, [this] { return quickest_walk(); });
}

Walk CpuEngine::quickest_walk() {
  const std::uint64_t bytes_an_element = case_.held_bytes() / case_.n;
  const std::uint64_t held = held_bytes_;
  // Arrays in memory are timed in short windows that move on, so that each starts uncached.
  const std::uint64_t length = parts_.back().operands.n;
  const std::uint64_t window = held <= case_.cache_bytes
                                   ? length
                                   : std::min(length, (12U << 20U) / bytes_an_element / 64 * 64);
  std::uint64_t turn = 0;
  const auto time_next_window = [&](const Walk& walk) {
    return time_window(walk, window == 0 ? 0 : turn++ % (length / window) * window, window);
  };
  const auto quickest_with = [&](bool streaming_stores) {
    const std::vector<Walk> walks = walks_with(streaming_stores);
    time_next_window(walks.front());  // leaves the cache as these stores do
    return quickest(walks, {5, 0.02, 0.15}, time_next_window);
  };
  const Walk usual = quickest_with(walk_.streaming_stores);
  if (!may_choose_stores()) return usual;

  // Cached stores show their cost only once the cache is full of their lines.
  const std::uint64_t long_window =
      std::min(length, 3 * case_.cache_bytes / threads() / bytes_an_element);
  const Walk other = quickest_with(!walk_.streaming_stores);
  return quickest(std::vector{usual, other}, {2, 0.02, 0.15}, [&](const Walk& walk) {
    time_window(walk, 0, long_window);
    return time_window(walk, held > 6 * case_.cache_bytes ? long_window : 0, long_window);
  });
}

void CpuEngine::flush_cache() {
  const SimdKernel read = simd_kernel(Op::sum, Type::i64);
  on_each_thread(threads(), [&](unsigned thread, unsigned threads) {
    const Slice slice = slice_of(scratch_.size(), thread, threads, 4096);
    std::byte* const mine = scratch_.data() + slice.first;
    touch_pages(mine, slice.count);  // or every page would be the kernel's one page of zeros
    std::uint64_t sum = 0;
    read.run({mine, nullptr, &sum, slice.count / sizeof sum}, {});
  });
}

void CpuEngine::run_simd(std::uint64_t repeats) {
  on_each_thread(threads(), [this, repeats](unsigned thread, unsigned) {
    for (std::uint64_t i = 0; i < repeats; ++i) kernel_.run(parts_[thread].operands, walk_);
  });
  if (threads() > 1 && !combiners_.empty()) combine_parts();
}

void CpuEngine::combine_parts() {
  with_type(case_.type, [this]<class T>() {
    for (std::size_t slot = 0; slot < combiners_.size(); ++slot) {
      with_reduction<T>(combiners_[slot], [&](auto reduction) {
        T total = reduction.identity;
        for (const Part& part : parts_) {
          T partial;
          std::memcpy(&partial, reinterpret_cast<const T*>(&part.partial_results) + slot,
                      sizeof partial);
          total = reduction.combine(total, partial);
        }
        static_cast<T*>(whole_.out)[slot] = total;
      });
    }
  });
}

void CpuEngine::step() {
  if (is_simd()) {
    run_simd(1);
  } else {
    textbook_.step(whole_, threads());
  }
}

double CpuEngine::compute(std::uint64_t repeats) {
  if (!case_.free_running()) return host_seconds([this] { step(); }, repeats);
  if (is_simd()) return host_seconds([&] { run_simd(repeats); });
  return host_seconds([&] { textbook_.free_running(whole_, threads(), repeats); });
}

Execution CpuEngine::observe(Notes& details) {
  for (const Part& part : parts_) details.append("thread_cpus", part.cpus);
  details.set("binding", case_.cpus.empty() ? "user" : "topology");
  details.set("elements_per_thread", parts_.front().operands.n);
  if (is_simd()) {
    details.set("instruction_set", kernel_.instruction_set);
    details.set("stores", !case_.writes_arrays()   ? "none"
                          : walk_.streaming_stores ? "streaming"
                                                   : "cached");
    details.set("streams", walk_.streams);
    details.set("prefetch_bytes", walk_.prefetch_bytes);
    if (walk_.streams > 1) details.set("turn_bytes", walk_.turn_bytes);
  }
  choices_.note(details);
  Execution execution{};
  execution.threads = threads();
  return execution;
}

}  // namespace vbench
