// Turns a Backend into the C table. Included by backend.hpp.
#pragma once

#include <vbench/abi.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <vbench/backend.hpp>

namespace vbench::detail {

inline Loop loop_from(const vbench_loop& loop) {
  std::vector<Combiner> combiners;
  for (std::uint64_t i = 0; i < loop.total_count; ++i)
    combiners.push_back(static_cast<Combiner>(loop.combiners[i]));
  return {loop.symbol,
          loop.source,
          {loop.accesses, loop.accesses + loop.access_count},
          std::move(combiners),
          {static_cast<const char*>(loop.scalars), loop.scalar_bytes},
          loop.moved_bytes,
          loop.flops,
          loop.statements};
}

inline Case case_from(const vbench_case& c) {
  const bool is_known = c.op < known_ops.size() || static_cast<Op>(c.op) == Op::latency;
  if (!is_known || c.type >= known_types.size())
    throw Skipped("the backend was built before this op or type existed");
  std::map<std::string, std::string> axes;
  for (std::uint64_t i = 0; i < c.axis_count; ++i) axes[c.axis_names[i]] = c.axis_values[i];
  return {static_cast<Op>(c.op),
          static_cast<Type>(c.type),
          c.n,
          c.variant,
          c.transfer,
          c.block_x,
          c.block_y,
          c.grid,
          c.device,
          c.intensity,
          c.cold_cache != 0,
          c.rank,
          c.ranks,
          c.threads,
          std::vector<std::uint32_t>(c.cpus, c.cpus + (c.cpus != nullptr ? c.threads : 0)),
          c.private_cache_bytes,
          c.cache_bytes,
          c.numa_nodes,
          std::move(axes),
          c.services,
          c.loop != nullptr ? std::optional(loop_from(*c.loop)) : std::nullopt,
          c.tuning};
}

// The two sides may know different lengths of a struct.
template <class Struct>
void copy_out(Struct value, Struct* out) {
  value.size = std::min<std::uint64_t>(sizeof value, out->size);
  std::memcpy(out, &value, value.size);
}

inline double take_step(Backend& backend, std::uint32_t step, std::uint64_t repeats) {
  switch (step) {
    case VBENCH_TUNE: backend.tune(); return 0;
    case VBENCH_RESET: backend.reset(); return 0;
    case VBENCH_FLUSH_CACHE: backend.flush_cache(); return 0;
    case VBENCH_UPLOAD: return backend.upload();
    case VBENCH_COMPUTE: return backend.compute(repeats);
    case VBENCH_DOWNLOAD: return backend.download();
    default: throw Skipped("the backend was built before this step existed");
  }
}

template <class Concrete>
class Exporter {
 public:
  static const vbench_table* table() {
    static constexpr vbench_table functions{sizeof(vbench_table),
                                            VBENCH_INTERFACE_VERSION,
                                            describe,
                                            host_bytes,
                                            open,
                                            close,
                                            prepare,
                                            view,
                                            step,
                                            observe,
                                            all_gather,
                                            build,
                                            sense};
    return &functions;
  }

 private:
  static inline std::unique_ptr<Backend> instance;

  // No exception may cross the C interface.
  template <class Call>
  static int guarded(const vbench_notes* sink, Call&& call) {
    Notes notes(*sink);
    const auto fail = [&](vbench_status status, const char* reason) {
      notes.set("error", reason);
      return status;
    };
    try {
      if (!instance) instance = std::make_unique<Concrete>();
      call(notes);
      return VBENCH_OK;
    } catch (const Skipped& error) {
      return fail(VBENCH_SKIPPED, error.what());
    } catch (const Refused& error) {
      return fail(VBENCH_REFUSED, error.what());
    } catch (const std::bad_alloc&) {
      return fail(VBENCH_REFUSED, "out of memory; choose a smaller --n");
    } catch (const std::exception& error) {
      return fail(VBENCH_FAILED, error.what());
    } catch (...) {
      return fail(VBENCH_FAILED, "the backend threw something that is not a std::exception");
    }
  }

  static int describe(const vbench_notes* sink) {
    return guarded(sink, [](Notes& notes) { Concrete::describe().write_to(notes); });
  }
  static int host_bytes(const vbench_case* c, std::uint64_t* bytes, const vbench_notes* sink) {
    return guarded(sink, [&](Notes&) { *bytes = instance->host_bytes(case_from(*c)); });
  }
  static int open(std::uint32_t* rank, std::uint32_t* ranks, const vbench_notes* sink) {
    return guarded(sink, [&](Notes& notes) {
      const Membership membership = instance->open(notes);
      *rank = membership.rank;
      *ranks = membership.ranks;
    });
  }
  static int close(const vbench_notes* sink) {
    return guarded(sink, [](Notes&) { instance.reset(); });
  }
  static int build(const vbench_case* c, const vbench_notes* sink) {
    return guarded(sink, [&](Notes&) { instance->build(case_from(*c)); });
  }
  static int prepare(const vbench_case* c, const vbench_notes* sink) {
    return guarded(sink, [&](Notes&) { instance->prepare(case_from(*c)); });
  }
  static int view(std::uint32_t array, vbench_view* out, const vbench_notes* sink) {
    return guarded(sink, [&](Notes&) {
      const View part = instance->view(static_cast<Array>(array));
      copy_out(vbench_view{0, part.data, part.first, part.count}, out);
    });
  }
  static int step(std::uint32_t which, std::uint64_t repeats, double* seconds,
                  const vbench_notes* sink) {
    return guarded(sink, [&](Notes&) { *seconds = take_step(*instance, which, repeats); });
  }
  static int observe(vbench_execution* out, const vbench_notes* sink) {
    return guarded(sink, [&](Notes& notes) { copy_out(instance->observe(notes), out); });
  }
  static int sense(std::uint32_t only_energy, const vbench_notes* sink) {
    return guarded(sink, [&](Notes& notes) { instance->sense(notes, only_energy != 0); });
  }
  static int all_gather(const void* mine, std::uint64_t bytes, void* everyone,
                        const vbench_notes* sink) {
    return guarded(sink, [&](Notes&) { instance->all_gather(mine, bytes, everyone); });
  }
};

}  // namespace vbench::detail

#define VBENCH_BACKEND(Class)                        \
  extern "C" const vbench_table* vbench_plugin() {   \
    return vbench::detail::Exporter<Class>::table(); \
  }
