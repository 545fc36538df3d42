// Saves a report while it grows: finished rounds go to a journal, and the end replaces both files.
#pragma once

#include "report/merge.hpp"
#include "report/output.hpp"

namespace vbench {

class Recorder {
 public:
  // Without a claim, nothing is written. With one, `start` is saved at once, which proves the path.
  // `own_tags` are true of the coming rounds, but not of all that `start` holds.
  Recorder(Report start, std::optional<OutputClaim> claim, const Labels& own_tags = {});

  void add(Result round);
  void add(const std::string& key, const System& system);
  void warn(const std::string& warning) { append_new(merger_.report().warnings, warning); }
  const Report& finish(bool complete);

  const Report& report() { return merger_.report(); }

 private:
  void write_line(const std::string& line);

  Merger merger_;
  std::optional<OutputClaim> claim_;
  Interned<Labels> own_tags_;
  bool has_journal_ = false;
};

}  // namespace vbench
