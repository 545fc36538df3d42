// A block's total as HIP builds it for AMD's GPUs, with a thread of the host for each lane.
#include <gtest/gtest.h>

#include <barrier>
#include <cstring>
#include <deque>
#include <optional>
#include <thread>
#include <vbench/reduction.hpp>

namespace {

using Word = unsigned long long;
using std::min;

struct Index {
  unsigned x = 0;
  unsigned y = 0;
};

unsigned warpSize = 0;
Index blockDim;
constexpr Index blockIdx;
thread_local Index threadIdx;

struct Block {
  explicit Block(unsigned threads) : meeting(threads), lanes(threads) {
    for (unsigned first = 0; first < threads; first += warpSize)
      wavefronts.emplace_back(min(warpSize, threads - first));
  }

  std::barrier<> meeting;
  std::deque<std::barrier<>> wavefronts;
  std::vector<Word> lanes;
};
std::optional<Block> block;

void __syncthreads() { block->meeting.arrive_and_wait(); }

// Past its wavefront a lane gets its own value, and from a lane that has no thread, anything.
Word __shfl_down(Word value, unsigned offset) {
  constexpr Word anything = 1ULL << 50U;
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  block->lanes[thread] = value;
  block->wavefronts[thread / warpSize].arrive_and_wait();
  if (thread % warpSize + offset < warpSize)
    value = thread + offset < block->lanes.size() ? block->lanes[thread + offset] : anything;
  block->wavefronts[thread / warpSize].arrive_and_wait();
  return value;
}

// One thread of the block calls these.
void atomicAdd(Word* total, Word value) { *total += value; }
Word atomicCAS(Word* total, Word expected, Word wanted) {
  return *total == expected ? std::exchange(*total, wanted) : *total;
}

}  // namespace

#define __HIP_PLATFORM_AMD__
#define __device__
#define __shared__ static
#include "cuda/block_total.cuh"

namespace vbench {
namespace {

template <Combiner combiner>
Word total_of_block(Index shape) {
  using Total = Reduction<combiner, Word>;
  const unsigned threads = shape.x * shape.y;
  blockDim = shape;
  block.emplace(threads);
  Word total = Total::identity;
  Word next = 0;
  std::vector<std::thread> lanes;
  for (unsigned thread = 0; thread < threads; ++thread) {
    lanes.emplace_back([&, thread] {
      threadIdx = {thread % shape.x, thread / shape.x};
      join_total<Total>(Word{thread + 1}, &total, &next);
    });
  }
  for (std::thread& lane : lanes) lane.join();
  return total;
}

TEST(Wavefronts, OfEitherSizeCountEveryThreadOnce) {
  for (const unsigned lanes : {32U, 64U}) {
    warpSize = lanes;
    for (const Index shape : {Index{1, 1}, {33, 1}, {64, 1}, {65, 1}, {7, 19}, {1024, 1}}) {
      const Word threads = Word{shape.x} * shape.y;
      EXPECT_EQ(total_of_block<Combiner::sum>(shape), threads * (threads + 1) / 2) << lanes;
      EXPECT_EQ(total_of_block<Combiner::maximum>(shape), threads) << lanes;
    }
  }
}

}  // namespace
}  // namespace vbench
