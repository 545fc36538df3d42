// What the CPU kernels take, whether they were compiled with vbench or for a user's loop.
#pragma once

#include <cstdint>

#include "loops/element.hpp"

namespace vbench {

struct Operands {
  const void* a = nullptr;
  const void* b = nullptr;
  void* out = nullptr;  // may be `b`; for reductions, their results
  std::uint64_t n = 0;
  unsigned intensity = 0;
  // A loop has these in place of `a` and `b`.
  const element::AnyData* data = nullptr;
  std::uint64_t first = 0;
};

// How a kernel walks through memory.
struct Walk {
  bool streaming_stores = false;  // past the cache, which saves reading each line first
  unsigned streams = 1;           // distant parts in turn, which keeps more misses in flight
  unsigned prefetch_bytes = 0;    // how far ahead; 0 leaves it to the hardware
  unsigned turn_bytes = 128;      // the least that a stream takes before the next one's turn
  bool is_plain = false;          // none of these: the loop is left to the compiler
};

using TunedKernel = void(const Operands&, const Walk&);

struct TextbookLoops {
  void (*step)(const Operands&, unsigned threads) = nullptr;
  // The threads meet only after the last repeat.
  void (*free_running)(const Operands&, unsigned threads, std::uint64_t repeats) = nullptr;
};

// How the threads of a textbook loop add to a sum.
enum class Style { naive, atomic, critical };

}  // namespace vbench
