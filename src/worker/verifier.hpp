// Writes a case's inputs and checks its output. All ranks call each method together.
#pragma once

#include <memory>

#include "worker/team.hpp"

namespace vbench {

struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Inputs {
  general,
  exact,  // for floating-point reductions, whose tolerance would hide a dropped element
};

class Verifier {
 public:
  static std::unique_ptr<Verifier> make(Plugin& plugin, Team& team, const Case& c,
                                        std::uint64_t seed);
  virtual ~Verifier() = default;

  [[nodiscard]] virtual bool wants_exact_pass() const = 0;
  virtual void write_inputs(Inputs kind) = 0;
  // Poisons the output; for an in-place op, writes its input again.
  virtual void reset_output() = 0;
  // Throws WrongResult on every rank, naming the first wrong index.
  virtual void check() = 0;
  // The first values of this rank beside the expected ones.
  virtual Json peek(std::uint64_t count) = 0;
};

}  // namespace vbench
