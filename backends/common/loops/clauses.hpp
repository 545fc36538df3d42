// A loop's reductions as the clauses of a directive, for OpenACC and OpenMP. It is compiled at run
// time too.
#pragma once

#include "loops/element.hpp"

namespace vbench::element {

// A reduction clause orders what it is given, and a sum of integers must wrap.
template <class T, int slot, class... Totals>
auto variable_for(List<Totals...> /*totals*/) {
  constexpr bool adds[] = {Totals::adds...};
  constexpr T identities[] = {Totals::identity...};
  if constexpr (adds[slot]) {
    return identities[slot];
  } else {
    return ordered(identities[slot]);
  }
}

template <class Loop, class Variable>
VBENCH_INLINE Variable joined(int slot, Variable variable, const Partials<Loop>& own) {
  using T = typename Loop::Value;
  Loop::Totals::each([&](auto total, int each) VBENCH_INLINED {
    if (each == slot)
      variable = static_cast<Variable>(total.combine(static_cast<T>(variable), own.values[slot]));
  });
  return variable;
}

}  // namespace vbench::element

// A clause must name each variable and spell its operator out, so the regions are a macro.
// They have the loop as `L`, an iteration's Partials as `own`, and the call as `call`.
#define VBENCH_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define VBENCH_DECLARE(slot, op) \
  auto total##slot = variable_for<typename L::Value, slot>(typename L::Totals{});
#define VBENCH_CLAUSE(slot, op) reduction(op : total##slot)
#define VBENCH_JOIN(slot, op) total##slot = joined(slot, total##slot, own);
#define VBENCH_RETURN(slot, op) static_cast<typename L::Value*>(call.totals)[slot] = total##slot;
