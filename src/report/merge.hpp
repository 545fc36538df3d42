// Joins results and reports. No round is dropped, counted twice, or pooled with an unlike one.
#pragma once

#include <set>
#include <unordered_map>

#include "report/model.hpp"
#include "report/round_pool.hpp"

namespace vbench {

// What becomes of runs whose tags differ.
enum class Tagged { apart, pooled };

class Merger {
 public:
  explicit Merger(Report start, Tagged tagged = Tagged::apart);

  // A case that was measured alike gains the rounds that it lacks. A failure outweighs anything
  // less grave, and keeps the rounds.
  void add(Result result);
  // A round of the report's own run, which also takes the place of a failure that it reran.
  void add_round(Result round);
  void add(const std::string& key, System system);
  void add(Report other);

  // Works out what the additions have outdated, so it is not for each of them.
  Report& report();
  [[nodiscard]] const std::map<std::string, System>& systems() const { return report_.systems; }

 private:
  std::size_t add(Result result, Tagged tagged);
  [[nodiscard]] std::optional<std::size_t> partner_of(const Result& result, Tagged tagged) const;
  bool has_rounds_of_its_own(Result& measured);
  void combine(std::size_t position, Result result);
  void withdraw_failures(const std::string& id);
  void index(std::size_t position);

  Report report_;
  Tagged tagged_;
  std::unordered_multimap<std::size_t, std::size_t> positions_;  // by a hash of system and id
  std::unordered_multimap<std::string, std::size_t> failures_;   // by id
  std::unordered_map<std::size_t, RoundPool> pools_;             // by position
  std::set<std::size_t> outdated_, vacant_;
};

// A case of which `old` has a round that `next` lacks.
std::optional<std::string> case_lost(const Report& old, const Report& next);

}  // namespace vbench
