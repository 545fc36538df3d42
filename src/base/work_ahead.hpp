#pragma once

#include <deque>
#include <future>

namespace vbench {

// Calls `take(index, future)` for each index in order, while `make(index)` runs for the next few on
// other threads.
template <class Make, class Take>
void work_ahead(std::size_t count, const Make& make, const Take& take) {
  // More would wait for the one thread that takes them.
  constexpr std::size_t most_at_once = 4;
  const auto policy =
      count > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred;
  std::deque<std::future<std::invoke_result_t<Make, std::size_t>>> pending;
  for (std::size_t index = 0; index < count; ++index) {
    while (pending.size() < std::min(most_at_once, count - index))
      pending.push_back(std::async(policy, std::cref(make), index + pending.size()));
    take(index, pending.front());
    pending.pop_front();
  }
}

}  // namespace vbench
