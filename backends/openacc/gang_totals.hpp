// A reduction without the reduction clause. GCC ends that in updates which every lane and gang
// contend for, and those take a fifth of a large reduction's time. Here each gang leaves a partial
// result, and the host joins them.
#pragma once

#include <openacc.h>

#include <cstring>
#include <vector>

#include "loop_call.hpp"

namespace vbench::acc {

// `Work` has Totals, which start as the identity and have join(); and at_lane<length>(lane).
template <class Work>
struct GangJob {
  Work work;
  element::Count lanes;
  typename Work::Totals* of_lanes;
  typename Work::Totals* of_gangs;
};

template <unsigned length, class Work>
VBENCH_INLINE void total_of_lane(const GangJob<Work> job, unsigned lane, unsigned stride) {
  typename Work::Totals own;
  for (element::Count each = lane; each < job.lanes; each += stride)
    own.join(job.work.template at_lane<length>(each).values);
  job.of_lanes[lane] = own;
}

template <unsigned count, unsigned stride, class Totals>
VBENCH_INLINE void fold_totals(const Totals* first, Totals* result) {
  Totals own;
  for (unsigned i = 0; i < count; ++i) own.join(first[i * stride].values);
  *result = own;
}

// Each argument of a region costs an allocation and a copy, so all lie in one struct on the device.
template <unsigned length, class Work>
void run_gangs(const GangJob<Work>* job, int gangs) {
#pragma acc parallel loop gang num_gangs(gangs) vector_length(length) deviceptr(job)
  for (unsigned gang = 0; gang < job->work.gangs; ++gang) {
#pragma acc loop vector
    for (unsigned lane = 0; lane < length; ++lane)
      total_of_lane<length>(*job, gang * length + lane, job->work.gangs * length);
#pragma acc loop vector
    for (unsigned lane = 0; lane < 16; ++lane) {
      auto* const column = job->of_lanes + gang * length + lane;
      fold_totals<length / 16, 16>(column, column);
    }
    fold_totals<16, 1>(job->of_lanes + gang * length, job->of_gangs + gang);
  }
}

// Device memory that starts with the job, and is written only when that changes.
class GangMemory {
 public:
  char* reserve(std::size_t bytes) {
    if (bytes <= bytes_) return memory_;
    acc_free(memory_);
    memory_ = static_cast<char*>(acc_malloc(bytes_ = bytes));
    job_.clear();
    return memory_;
  }

  void hold(void* job, std::size_t bytes) {
    if (job_.size() == bytes && std::memcmp(job_.data(), job, bytes) == 0) return;
    job_.assign(static_cast<char*>(job), static_cast<char*>(job) + bytes);
    acc_memcpy_to_device(memory_, job, bytes);
  }

 private:
  char* memory_ = nullptr;
  std::size_t bytes_ = 0;
  std::vector<char> job_;
};

template <unsigned length, class Work>
typename Work::Totals total_of_gangs(const Work& work, element::Count n) {
  using Totals = typename Work::Totals;
  static GangMemory memory;
  constexpr std::size_t room_for_job = 4096;
  static_assert(sizeof(GangJob<Work>) <= room_for_job);
  std::vector<Totals> partials(work.gangs);
  const std::size_t bytes = partials.size() * sizeof(Totals);
  char* const start = memory.reserve(room_for_job + (length + 1) * bytes);
  auto* const of_lanes = reinterpret_cast<Totals*>(start + room_for_job);
  GangJob<Work> job{work, lanes_for<length>(n), of_lanes, of_lanes + partials.size() * length};
  memory.hold(&job, sizeof job);
  run_gangs<length>(reinterpret_cast<GangJob<Work>*>(start), static_cast<int>(work.gangs));
  acc_memcpy_from_device(partials.data(), job.of_gangs, bytes);
  Totals total;
  for (const Totals& partial : partials) total.join(partial.values);
  return total;
}

}  // namespace vbench::acc
