// Twins are results of one case on one node that were kept apart. This says what tells them apart.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "report/model.hpp"

namespace vbench {

class Twins {
 public:
  explicit Twins(const Report& report);

  // What some twins differ in, tags aside: their traits, or else "system".
  [[nodiscard]] const Strings& differences() const { return differences_; }
  [[nodiscard]] static Result::Text value_of(const Result& result, const std::string& difference);
  // Such as "allowed_cpus=0-3, bios=old". Empty if it has no twin.
  [[nodiscard]] std::string label_of(const Result& result) const;
  // Findings and charts take one of the twins on like hardware: the one with the latest method,
  // then with the most rounds, then the last.
  [[nodiscard]] bool is_passed_over(const Result& result) const {
    return passed_over_.contains(&result);
  }

 private:
  using Group = std::vector<const Result*>;
  void label(const Group& twins);
  void choose_among(const Report& report, const Group& twins);

  Strings differences_;
  std::unordered_map<const Result*, std::string> labels_;
  std::unordered_set<const Result*> passed_over_;
};

// How many tags and conditions the two have in common, to pair a result with the right twin.
std::size_t likeness(const Result& left, const Result& right);

}  // namespace vbench
