// The one writer. Whatever may land on a measurement goes through it.
#pragma once

#include <memory>

#include "base/files.hpp"
#include "base/signals.hpp"
#include "report/model.hpp"

namespace vbench {

// What the user allowed for a file that is already there.
enum class IfExists {
  refuse,
  replace,
  replace_unless_report,  // for what can be made again, such as a page
  go_on,                  // the caller reads it, and keeps what it holds
};

// Throws UserError if the path may not be written.
void check_output(const Path& path, IfExists allowed, std::string_view remedy);

// The sole right to write a file, by whichever path it is reached. It is the open, locked journal.
class OutputClaim {
 public:
  OutputClaim(Path path, IfExists allowed,
              std::string_view remedy = "pass --force to replace it, or choose another -o");

  void save(const Report& report) const;
  // Refuses if the file that is there cannot be read, or has a round that `report` lacks.
  void save_without_loss(const Report& report, std::string_view remedy) const;
  void save(std::string_view text) const;

  void append_to_journal(const std::string& line) const;
  void clear_journal() const;

 private:
  Path path_, target_;
  Descriptor journal_;
  std::unique_ptr<TemporaryFile> empty_journal_;  // goes before the lock does
};

// A name under results/ that no other run takes.
Path fresh_report_path(const std::string& prefix);

}  // namespace vbench
