// Saves a report while it grows: finished cases go to a journal, and the end replaces both files.
#pragma once

#include "base/files.hpp"
#include "report/merge.hpp"

namespace vbench {

// The sole right to write a report. It is the open, locked journal.
class OutputClaim {
 public:
  explicit OutputClaim(Path path);
  OutputClaim(OutputClaim&&) = default;
  // Removes a journal that holds nothing.
  ~OutputClaim();

  [[nodiscard]] const Path& path() const { return path_; }
  void append(const std::string& line) const;
  void clear_journal() const;

 private:
  Path path_;
  Descriptor journal_;
};

// A name under results/ that no other run takes.
Path fresh_report_path(const std::string& prefix);
void save_report(const Report& report, const Path& path);

class Recorder {
 public:
  // Without a claim, nothing is written. With one, `start` is saved at once, which proves the path.
  Recorder(Report start, std::optional<OutputClaim> claim);

  void add(Result result);
  void add(const std::string& key, const System& system);
  void warn(const std::string& warning) { append_new(merger_.report().warnings, warning); }
  const Report& finish(bool complete);

  const Report& report() { return merger_.report(); }

 private:
  void save();

  Merger merger_;
  std::optional<OutputClaim> claim_;
};

}  // namespace vbench
