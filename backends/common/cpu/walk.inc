// Takes `work` through whole blocks from `i` on, and gives the index at which less than one is
// left. There is no include guard: SIMD code includes this again in each target's namespace.

template <class T, class Work>
inline __attribute__((always_inline)) std::uint64_t walk_blocks(Work& work, std::uint64_t i,
                                                                std::uint64_t end,
                                                                const vbench::Walk& walk) {
  if (const std::uint64_t streams = walk.streams; streams > 1 || walk.prefetch_bytes > 0) {
    // Parts start at different offsets within a page, or they would fight over the same L1 sets.
    constexpr std::uint64_t page = 4096 / sizeof(T);
    const std::uint64_t least = walk.turn_bytes / sizeof(T);
    const std::uint64_t turn = Work::elements > least ? Work::elements : least;
    const std::uint64_t pages = (end - i) / streams / page;
    const std::uint64_t turns_short = page / streams / turn;
    const std::uint64_t part =
        pages == 0 ? 0 : pages * page - (turns_short > 0 ? turns_short : 1) * turn;
    const std::uint64_t ahead = walk.prefetch_bytes / sizeof(T);
    for (std::uint64_t start = i; start < i + part; start += turn) {
      for (std::uint64_t at = start, stream = 0; stream < streams; ++stream, at += part) {
        for (std::uint64_t block = 0; block < turn; block += Work::elements) {
          if (ahead > 0) work.prefetch(at + block + ahead);
          work.process_block(at + block);
        }
      }
    }
    i += streams * part;
  }
  for (; i + Work::elements <= end; i += Work::elements) work.process_block(i);
  return i;
}
