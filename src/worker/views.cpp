#include "worker/views.hpp"

#include <fmt/format.h>

#include <thread>

#include "system/limits.hpp"
#include "worker/wrong_result.hpp"

namespace vbench {

constexpr std::uint64_t elements_worth_a_thread = 1U << 18U;

unsigned parts_for(std::uint64_t count, const Cpus& cpus) {
  return static_cast<unsigned>(
      std::clamp<std::uint64_t>(count / elements_worth_a_thread, 1, usable_cpus(cpus.size())));
}

void in_parallel(std::uint64_t count, const Cpus& cpus,
                 const std::function<void(unsigned, Slice)>& work) {
  const unsigned parts = parts_for(count, cpus);
  std::vector<std::jthread> threads;
  for (unsigned part = 1; part < parts; ++part) {
    threads.emplace_back([&, part] {
      set_affinity(cpus);  // the backend may have bound the thread that this one was born from
      work(part, slice_of(count, part, parts));
    });
  }
  work(0, slice_of(count, 0, parts));
}

View clipped(View view, std::uint64_t length) {
  view.count =
      view.data == nullptr ? 0 : std::min(view.count, length - std::min(view.first, length));
  return view;
}

void poison(const View& view, std::size_t element_bytes, const Team& team) {
  in_parallel(view.count, team.cpus(), [&](unsigned, Slice slice) {
    if (slice.count > 0) {
      std::memset(static_cast<std::byte*>(view.data) + slice.first * element_bytes, 0xff,
                  slice.count * element_bytes);
    }
  });
}

void require_shown(const View& view, std::uint64_t length, Team& team) {
  std::vector<Slice> slices = team.gather(Slice{view.first, view.count});
  std::ranges::sort(slices, {}, &Slice::first);
  std::uint64_t covered = 0;
  for (const Slice& slice : slices) {
    if (slice.first <= covered) covered = std::max(covered, slice.end());
  }
  if (covered < length)
    throw WrongResult(fmt::format("the backend shows no output at index {}", covered));
}

}  // namespace vbench
