// What a report's backends declared for analyses.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vbench/description.hpp>

#include "report/model.hpp"

namespace vbench {

struct Declarations {
  std::vector<Gain> gains;
  Strings version_notes;
  Reach reach = Reach::unsaid;
};

// Just what a backend's notes hold.
Declarations declared_in(const nlohmann::json& notes);

// In the order in which they are told.
std::vector<Gain> every_usual_gain();

// By backend. One that declared nothing, as none did in the first release, has what was usual then.
class SystemDeclarations {
 public:
  explicit SystemDeclarations(const System& system);
  [[nodiscard]] const Declarations& of(const std::string& backend) const;

 private:
  Declarations usual_;
  std::map<std::string, Declarations> by_backend_;
};

}  // namespace vbench
