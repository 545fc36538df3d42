// What the verifiers share: going through the arrays that a backend shows.
#pragma once

#include <functional>

#include "plan/quantity.hpp"
#include "worker/team.hpp"

namespace vbench {

// Rehearsals take seeds that are multiples of this further on.
inline constexpr std::uint64_t past_every_seed = 2 * max_quantity;

unsigned parts_for(std::uint64_t count, const Cpus& cpus);
// Calls work(part, slice) for each of parts_for(count) slices.
void in_parallel(std::uint64_t count, const Cpus& cpus,
                 const std::function<void(unsigned, Slice)>& work);

View clipped(View view, std::uint64_t length);
// Sets every bit, which is NaN.
void poison(const View& view, std::size_t element_bytes, const Team& team);
// Throws WrongResult on every rank, unless some rank shows each element.
void require_shown(const View& view, std::uint64_t length, Team& team);

template <class T>
auto shown(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_signed_t<T>>(value);
  } else {
    return value;
  }
}

}  // namespace vbench
