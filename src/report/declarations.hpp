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
  std::string textbook = {};

  // Null if the backend has no gain of that name.
  [[nodiscard]] const Gain* own(const Gain& usual) const;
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

// Of a report's results. Each system is read once, and only when asked about.
class ReportDeclarations {
 public:
  explicit ReportDeclarations(const Report& report) : report_(report) {}
  const Declarations& of(const Result& result);
  // Whether it is a plain loop, as STREAM's is: the declared one, or that which tuning starts from.
  bool is_textbook(const Result& result);

 private:
  const Report& report_;
  std::map<std::string, SystemDeclarations> by_system_;
};

}  // namespace vbench
