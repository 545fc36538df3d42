#include "report/round_pool.hpp"

#include <fmt/format.h>

namespace vbench {
namespace {

const Samples* round_of(const Result& result, std::string_view series, std::size_t round) {
  const auto& rounds = result.rounds_of(series);
  return round < rounds.size() ? &rounds[round] : nullptr;
}

std::size_t hash_of(const Result& result, std::size_t round) {
  std::size_t hash = 0;
  for (const Phase phase : {Phase::compute, Phase::total}) {
    const Samples* samples = round_of(result, name_of(phase), round);
    if (samples == nullptr) continue;
    for (const double sample : *samples) hash = 31 * hash + std::hash<double>()(sample);
  }
  return hash;
}

bool share_yardstick(const Result& left, const Result& right) {
  return left.yardstick == right.yardstick &&
         left.rounds_of(yardstick_series).size() == left.rounds() &&
         right.rounds_of(yardstick_series).size() == right.rounds();
}

void keep_shared_tags(Result& known, const Result& other) {
  if (known.tags == other.tags) return;
  Labels shared;
  Labels unshared;
  std::ranges::set_intersection(*known.tags, *other.tags, std::inserter(shared, shared.end()));
  std::ranges::set_symmetric_difference(*known.tags, *other.tags,
                                        std::inserter(unshared, unshared.end()));
  known.tags = Interned(shared);
  for (const auto& [name, value] : unshared)
    append_new(known.warnings, fmt::format("it pools runs whose tags differ in '{}'", name));
}

void append_ids(Result& known, const Result& other, const std::vector<std::size_t>& rounds) {
  if (known.round_ids.empty() && other.round_ids.empty()) return;
  known.round_ids.resize(known.rounds());
  for (const std::size_t round : rounds) known.round_ids.push_back(other.id_of_round(round));
}

void append_rounds(Result& known, const Result& other, const std::vector<std::size_t>& rounds) {
  append_ids(known, other, rounds);
  const bool keeps_yardstick = share_yardstick(known, other);
  for (const Series& theirs : other.series) {
    auto ours = std::ranges::find(known.series, theirs.name, &Series::name);
    if (ours == known.series.end()) ours = known.series.insert(ours, {theirs.name, theirs.unit});
    if (ours->unit != theirs.unit) {
      append_new(known.warnings, fmt::format("rounds of {} in another unit ({}) were left out",
                                             theirs.name, theirs.unit));
      continue;
    }
    for (const std::size_t round : rounds) {
      if (round < theirs.rounds.size()) ours->rounds.push_back(theirs.rounds[round]);
    }
  }
  if (!keeps_yardstick) known.yardstick.reset();
  std::erase_if(known.series, [&](const Series& series) {
    return series.rounds.empty() || (series.name == yardstick_series && !keeps_yardstick);
  });
}

}  // namespace

// Equal rounds are one round read twice, unless their ids differ: a few short samples can agree by
// chance. Older reports have no ids, so there the samples alone decide.
bool RoundPool::holds(const Result& known, const Result& other, std::size_t round) {
  for (std::size_t next = rounds_by_hash_.size(); next < known.rounds(); ++next)
    rounds_by_hash_.emplace(hash_of(known, next), next);
  const auto [first, last] = rounds_by_hash_.equal_range(hash_of(other, round));
  const auto id = other.id_of_round(round);
  return std::any_of(first, last, [&](const auto& candidate) {
    if (const auto known_id = known.id_of_round(candidate.second); id && known_id && id != known_id)
      return false;
    return std::ranges::all_of(known.series, [&](const Series& series) {
      const Samples* left = round_of(known, series.name, candidate.second);
      const Samples* right = round_of(other, series.name, round);
      return left == nullptr || right == nullptr || *left == *right;
    });
  });
}

std::vector<std::size_t> RoundPool::fresh_rounds(const Result& known, const Result& other) {
  std::vector<std::size_t> fresh;
  for (std::size_t round = 0; round < other.rounds(); ++round) {
    if (!holds(known, other, round)) fresh.push_back(round);
  }
  return fresh;
}

bool RoundPool::take_out(const Result& known, Result& other) {
  const auto fresh = fresh_rounds(known, other);
  if (fresh.empty() || fresh.size() == other.rounds()) return !fresh.empty();
  const Result whole = other;
  for (Series& series : other.series) series.rounds.clear();
  other.round_ids.clear();
  append_rounds(other, whole, fresh);
  other.summarize();
  return true;
}

bool RoundPool::add(Result& known, const Result& other) {
  for (const auto& warning : other.warnings) append_new(known.warnings, warning);
  const auto fresh = fresh_rounds(known, other);
  if (fresh.empty()) return false;
  known.verified = known.verified && other.verified;
  keep_shared_tags(known, other);
  append_rounds(known, other, fresh);
  return true;
}

}  // namespace vbench
