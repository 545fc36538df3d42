// The terms in which generated source describes one iteration, and on which each backend writes its
// kernels for any loop. It is compiled at run time too, by NVRTC among others, so it uses no
// standard header.
#pragma once

#if defined(__CUDACC__) || defined(__HIP__)
#define VBENCH_INLINE __host__ __device__ __forceinline__
#define VBENCH_INLINED
#else
#define VBENCH_INLINE inline __attribute__((always_inline))
#define VBENCH_INLINED __attribute__((always_inline))
#endif

namespace vbench::element {

using Count = unsigned long long;
using Index = unsigned;
using f64 = double;
using f32 = float;
using i32 = unsigned;
using i64 = unsigned long long;

// Integers are held unsigned, so that they wrap, but they are ordered as signed.
VBENCH_INLINE constexpr double ordered(f64 value) { return value; }
VBENCH_INLINE constexpr float ordered(f32 value) { return value; }
VBENCH_INLINE constexpr int ordered(i32 value) { return static_cast<int>(value); }
VBENCH_INLINE constexpr long long ordered(i64 value) { return static_cast<long long>(value); }

template <class T>
inline constexpr bool is_integer = T(0.5) == T(0);

// Finite, since relaxed math takes every value to be.
template <class T>
VBENCH_INLINE constexpr T highest() {
  if constexpr (is_integer<T>) {
    return T(-1) / 2;
  } else if constexpr (sizeof(T) == 4) {
    return 0x1.fffffep127F;
  } else {
    return 0x1.fffffffffffffp1023;
  }
}

template <class T>
struct Sum {
  static constexpr bool adds = true;
  static constexpr T identity = 0;
  static VBENCH_INLINE T combine(T total, T term) { return total + term; }
};

template <class T>
struct Maximum {
  static constexpr bool adds = false;
  static constexpr T identity = T(0) - highest<T>() - T(is_integer<T>);
  static VBENCH_INLINE T combine(T total, T term) {
    return ordered(total) > ordered(term) ? total : term;
  }
};

template <class T>
struct Minimum {
  static constexpr bool adds = false;
  static constexpr T identity = highest<T>();
  static VBENCH_INLINE T combine(T total, T term) {
    return ordered(total) < ordered(term) ? total : term;
  }
};

// Each array is given by where its position 0 would be, also where only a slice of it exists.
template <class T, int scalar_count>
struct Data {
  void* arrays[16];
  T scalars[scalar_count > 0 ? scalar_count : 1];
};

// That of any loop starts like this one, which has room for them all.
using AnyData = Data<f64, 256>;
template <class Loop>
using DataOf = Data<typename Loop::Value, Loop::scalar_count>;

template <int array_, Count stride_, Count offset_>
struct At {
  static constexpr int array = array_;
  static constexpr Count stride = stride_;
  static constexpr Count offset = offset_;
  static constexpr bool is_indirect = false;

  static VBENCH_INLINE Count position(void* const* /*arrays*/, Count i) {
    return stride * i + offset;
  }
};

template <int array_, int index_array_, Count offset_>
struct Via {
  static constexpr int array = array_;
  static constexpr int index_array = index_array_;
  static constexpr Count stride = 0;
  static constexpr Count offset = offset_;
  static constexpr bool is_indirect = true;

  static VBENCH_INLINE Count position(void* const* arrays, Count i) {
    return static_cast<const Index*>(arrays[index_array])[i] + offset;
  }
};

template <class... Items>
struct List {
  static constexpr int size = sizeof...(Items);
  static constexpr int room = size > 0 ? size : 1;

  // Calls visit(item, slot) for each.
  template <class Visit>
  static VBENCH_INLINE void each([[maybe_unused]] Visit visit) {
    [[maybe_unused]] int slot = 0;
    (visit(Items{}, slot++), ...);
  }
};

template <class Access, class... Items>
VBENCH_INLINE constexpr bool shares_array(List<Items...> /*list*/) {
  return ((Items::array == Access::array) || ...);
}

// What one iteration reads, and what it makes of that.
template <class Loop>
struct Loaded {
  typename Loop::Value in[Loop::Reads::room];
};

template <class T, class Writes, class Totals>
struct Made {
  T out[Writes::room];
  T terms[Totals::room];
};

template <class Loop>
using MadeBy = Made<typename Loop::Value, typename Loop::Writes, typename Loop::Totals>;

template <class Loop>
struct Partials {
  using T = typename Loop::Value;
  T values[Loop::Totals::room];

  VBENCH_INLINE Partials() : values{} {
    Loop::Totals::each([this](auto total, int slot)
                           VBENCH_INLINED { values[slot] = decltype(total)::identity; });
  }
  VBENCH_INLINE void join(const T* terms) {
    Loop::Totals::each([&](auto total, int slot) VBENCH_INLINED {
      values[slot] = total.combine(values[slot], terms[slot]);
    });
  }
  VBENCH_INLINE void write_to(void* totals) const {
    for (int slot = 0; slot < Loop::Totals::size; ++slot)
      static_cast<T*>(totals)[slot] = values[slot];
  }
};

template <class Loop, class Access>
VBENCH_INLINE typename Loop::Value* address_of(const DataOf<Loop>& data, Access access, Count i) {
  return static_cast<typename Loop::Value*>(data.arrays[Access::array]) +
         access.position(data.arrays, i);
}

template <class Loop>
VBENCH_INLINE MadeBy<Loop> made_at(const DataOf<Loop>& data, Count i) {
  Loaded<Loop> loaded{};
  Loop::Reads::each([&](auto read, int slot)
                        VBENCH_INLINED { loaded.in[slot] = *address_of<Loop>(data, read, i); });
  MadeBy<Loop> made{};
  Loop::compute(loaded.in, data.scalars, i, made);
  return made;
}

template <class Loop>
VBENCH_INLINE void store(const DataOf<Loop>& data, Count i, const MadeBy<Loop>& made) {
  Loop::Writes::each([&](auto write, int slot)
                         VBENCH_INLINED { *address_of<Loop>(data, write, i) = made.out[slot]; });
}

// The loop's body, as the user wrote it.
template <class Loop>
VBENCH_INLINE void iterate(const DataOf<Loop>& data, Count i, Partials<Loop>& partials) {
  const MadeBy<Loop> made = made_at<Loop>(data, i);
  store<Loop>(data, i, made);
  partials.join(made.terms);
}

#ifndef __CUDACC_RTC__
template <class Loop>
inline __attribute__((always_inline)) DataOf<Loop> data_from(const AnyData& any) {
  DataOf<Loop> data;
  __builtin_memcpy(&data, &any, sizeof data);
  return data;
}
#endif

}  // namespace vbench::element
