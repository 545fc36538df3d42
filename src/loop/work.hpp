// What a loop asks of a machine.
#pragma once

#include <vbench/case.hpp>

#include "loop/definition.hpp"

namespace vbench::loop {

// For a backend, over n iterations.
Loop loop_of(const Definition& definition, Type type, std::uint64_t n);

struct Understanding {
  Strings reads, writes;
  Strings reductions;       // such as "s (sum)"
  Strings scalars, ranges;  // as --let would give them
  std::uint64_t bytes_an_element;
  std::uint64_t flops_an_element;
};

Understanding understanding_of(const Definition& definition, Type type);

}  // namespace vbench::loop
