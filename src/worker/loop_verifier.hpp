#pragma once

#include "loop/definition.hpp"
#include "worker/verifier.hpp"

namespace vbench {

// On these inputs the loop has no result that could be checked. Every rank throws it.
struct Unverifiable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `definition` and `c` must outlive it.
std::unique_ptr<Verifier> make_loop_verifier(Plugin& plugin, Team& team,
                                             const loop::Definition& definition, const Case& c,
                                             std::uint64_t seed);

}  // namespace vbench
