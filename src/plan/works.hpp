// The ops and loops that a sweep asks for. All of it throws UserError.
#pragma once

#include "plan/case_spec.hpp"

namespace vbench {

// Each loop's text is parsed once, however many sweeps and cases have it.
class Works {
 public:
  // Those of --op, then those of --loop.
  std::vector<Work> chosen_in(const Flags& flags, const std::vector<Type>& types);
  // Leaves only the op or loop of that name in the flags.
  void narrow_to(const std::string& name, Flags& flags);

 private:
  Work loop_of(const std::string& text, const Flags& flags);

  std::map<std::pair<std::string, Strings>, Work> parsed_;  // by the text and the values of --let
  std::map<std::string, std::string> hashes_;               // by name
};

// That each names something in a loop of the plan.
void check_lets(const Strings& lets, const Plan& plan);

}  // namespace vbench
