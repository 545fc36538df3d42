// The kernels for any loop. source.cpp defines its types, and lists its arrays, accesses and
// totals.

#define INLINE static inline __attribute__((always_inline))
#define T(value) ((T)(value))
#define ordered(value) ((Ordered)(value))

INLINE T sum(T a, T b) { return a + b; }
INLINE T maximum(T a, T b) { return ordered(a) > ordered(b) ? a : b; }
INLINE T minimum(T a, T b) { return ordered(a) < ordered(b) ? a : b; }
#define sum_identity T(0)
#define maximum_identity T(-HIGHEST - IS_INTEGER)
#define minimum_identity T(HIGHEST)

#define math_sqrt sqrt
#define math_exp exp
#define math_log log
#define math_sin sin
#define math_cos cos
#define math_tanh tanh
#define math_pow pow
#define math_max maximum
#define math_min minimum
#if IS_INTEGER
INLINE T math_abs(T a) { return ordered(a) < 0 ? -a : a; }
INLINE T math_fma(T a, T b, T c) { return a * b + c; }
INLINE T math_divide(T a, T b) {
  return b == 0 || ordered(b) == -1 ? -a : T(ordered(a) / ordered(b));
}
#else
#define math_abs fabs
#define math_fma fma
INLINE T math_divide(T a, T b) { return a / b; }
#endif

#define ROOM(count) (count > 0 ? count : 1)
typedef struct {
  T out[ROOM(WRITE_COUNT)];
  T terms[ROOM(TOTAL_COUNT)];
} Made;

INLINE Made compute(const T* in, constant T* scalars, ulong i) {
  Made made;
  STATEMENTS;
  return made;
}

#define AS_PARAMETER(Element, array) global Element *restrict array,
#define AS_ARGUMENT(Element, array) array,
#define PARAMETERS ARRAYS(AS_PARAMETER) constant T *scalars, ulong n
#define ARGUMENTS ARRAYS(AS_ARGUMENT) scalars, n

#define START(slot, combiner) own[slot] = combiner##_identity;
#define JOIN(slot, combiner) own[slot] = combiner(own[slot], terms[slot]);
INLINE void start(T* own) { TOTALS(START); }
INLINE void join(T* own, const T* terms) { TOTALS(JOIN); }

#define LOAD(slot, array, position, is_packed) in[slot] = array[position];
#define STORE(slot, array, position, is_packed) array[position] = made.out[slot];
INLINE void iterate(PARAMETERS, ulong i, T* own) {
  T in[ROOM(READ_COUNT)];
  READS(LOAD);
  const Made made = compute(in, scalars, i);
  WRITES(STORE);
  join(own, made.terms);
}

// A work-group leaves its totals in `partials`. `room` has a place for each work-item.
#define JOIN_GROUP(slot, combiner)                                                        \
  room[item] = own[slot];                                                                 \
  barrier(CLK_LOCAL_MEM_FENCE);                                                           \
  for (uint left = get_local_size(0); left > 1; left -= left / 2) {                       \
    if (item < left / 2) room[item] = combiner(room[item], room[item + left - left / 2]); \
    barrier(CLK_LOCAL_MEM_FENCE);                                                         \
  }                                                                                       \
  if (item == 0) partials[get_group_id(0) * TOTAL_COUNT + slot] = room[0];
INLINE void join_group(const T* own, global T* partials, local T* room) {
  const uint item = get_local_id(0);
  TOTALS(JOIN_GROUP);
}

// One iteration for each work-item.
kernel GROUP_SIZE void flat(PARAMETERS, global T* partials, local T* room) {
  T own[ROOM(TOTAL_COUNT)];
  start(own);
  if (get_global_id(0) < n) iterate(ARGUMENTS, get_global_id(0), own);
  join_group(own, partials, room);
}

#if TOTAL_COUNT > 0
// One work-group joins those of all the others.
kernel void join_partials(global const T* partials, uint groups, global T* totals, local T* room) {
  T own[TOTAL_COUNT];
  start(own);
  for (ulong group = get_local_id(0); group < groups; group += get_local_size(0)) {
    T terms[TOTAL_COUNT];
    for (int slot = 0; slot < TOTAL_COUNT; ++slot)
      terms[slot] = partials[group * TOTAL_COUNT + slot];
    join(own, terms);
  }
  join_group(own, totals, room);
}
#endif

#if IS_TUNED
#define UNROLLED _Pragma("unroll")
#define EACH_LANE UNROLLED for (int lane = 0; lane < LANES; ++lane)
#if LANES == 2
#define LANES_OF(pack) \
  { pack.s0, pack.s1 }
#define PACK_OF(value) (Pack)(value(0), value(1))
#else
#define LANES_OF(pack) \
  { pack.s0, pack.s1, pack.s2, pack.s3 }
#define PACK_OF(value) (Pack)(value(0), value(1), value(2), value(3))
#endif

#define LOAD_PACK(slot, array, position, is_packed)            \
  if (is_packed) {                                             \
    const ulong i = first;                                     \
    const Pack pack = *(global const Pack*)(array + position); \
    const T values[] = LANES_OF(pack);                         \
    EACH_LANE in[lane][slot] = values[lane];                   \
  } else {                                                     \
    EACH_LANE {                                                \
      const ulong i = first + lane;                            \
      in[lane][slot] = array[position];                        \
    }                                                          \
  }
typedef T Inputs[LANES][ROOM(READ_COUNT)];
INLINE void load_pack(PARAMETERS, ulong first, Inputs in) { READS(LOAD_PACK); }

#define OUTPUT_OF(lane) made[lane].out[which]
#define STORE_PACK(slot, array, position, is_packed)        \
  if (is_packed) {                                          \
    const ulong i = first;                                  \
    const int which = slot;                                 \
    *(global Pack*)(array + position) = PACK_OF(OUTPUT_OF); \
  } else {                                                  \
    EACH_LANE {                                             \
      const ulong i = first + lane;                         \
      array[position] = made[lane].out[slot];               \
    }                                                       \
  }
INLINE void finish_pack(PARAMETERS, ulong first, Inputs in, T* own) {
  Made made[LANES];
  EACH_LANE made[lane] = compute(in[lane], scalars, first + lane);
  EACH_LANE join(own, made[lane].terms);
  WRITES(STORE_PACK);
}

// A tile is `packs` rows, with 16 bytes of an array for each work-item, which loads all of its own
// before it uses any. A work-group takes a stretch of `tiles` tiles.
#define PACKED(packs)                                                                      \
  kernel GROUP_SIZE void packed##packs(PARAMETERS, global T* partials, local T* room,      \
                                       uint tiles) {                                       \
    const ulong row = get_local_size(0) * LANES;                                           \
    ulong i = get_group_id(0) * tiles * packs * row + get_local_id(0) * LANES;             \
    T own[ROOM(TOTAL_COUNT)];                                                              \
    start(own);                                                                            \
    uint tile = 0;                                                                         \
    for (; tile < tiles && i + (packs - 1) * row + LANES <= n; ++tile, i += packs * row) { \
      Inputs in[packs];                                                                    \
      T of_tile[ROOM(TOTAL_COUNT)];                                                        \
      start(of_tile);                                                                      \
      UNROLLED for (int p = 0; p < packs; ++p) load_pack(ARGUMENTS, i + p * row, in[p]);   \
      UNROLLED for (int p = 0; p < packs; ++p)                                             \
          finish_pack(ARGUMENTS, i + p * row, in[p], of_tile);                             \
      join(own, of_tile);                                                                  \
    }                                                                                      \
    _Pragma("unroll 1") for (int k = 0; tile < tiles && k < packs * LANES; ++k) {          \
      const ulong at = i + k / LANES * row + k % LANES;                                    \
      if (at < n) iterate(ARGUMENTS, at, own);                                             \
    }                                                                                      \
    join_group(own, partials, room);                                                       \
  }
PACKED(1)
PACKED(2)
PACKED(4)
#endif
