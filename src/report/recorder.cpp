#include "report/recorder.hpp"

#include <fmt/format.h>

#include <random>

#include "base/json.hpp"
#include "report/codec.hpp"

namespace vbench {

Recorder::Recorder(Report start, std::optional<OutputClaim> claim, const Labels& own_tags)
    : merger_(std::move(start)), claim_(std::move(claim)), own_tags_(own_tags) {
  merger_.report().complete = false;
  merger_.report().merged = false;
  if (claim_) claim_->save(merger_.report());
}

void Recorder::write_line(const std::string& line) {
  if (!claim_) return;
  // With the sweep in it, a journal can be resumed even without its report.
  if (!std::exchange(has_journal_, true))
    claim_->append_to_journal(dump(encode_heading(merger_.report())));
  claim_->append_to_journal(line);
}

void Recorder::add(Result round) {
  round.tags = own_tags_;
  round.conditions_implied = false;
  if (round.ok()) round.round_ids = {std::random_device()()};
  write_line(fmt::format(R"({{"results":[{}]}})", encode_as_text(round)));
  merger_.add_round(std::move(round));
}

void Recorder::add(const std::string& key, const System& system) {
  write_line(fmt::format(R"({{"systems":{{{}:{}}}}})", dump(key), system.json));
  merger_.add(key, system);
}

const Report& Recorder::finish(bool complete) {
  merger_.report().complete = complete;
  if (claim_) claim_->save(merger_.report());
  claim_.reset();
  return merger_.report();
}

}  // namespace vbench
