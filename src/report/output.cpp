#include "report/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "report/codec.hpp"
#include "report/reading.hpp"

namespace vbench {
namespace {
namespace fs = std::filesystem;

// By its start alone, so that a damaged or newer report counts too.
bool may_be_report(const Path& path) {
  if (!fs::exists(path)) return true;  // its journal is left
  std::string start(256, ' ');
  open_input(path, max_report_bytes).read(start.data(), std::ssize(start));
  start = trim(replace_all(start, "\uFEFF", ""));
  return start.starts_with('{') && start.find("\"$schema\"") == std::string::npos;
}

void check_regular(const Path& path) {
  if (fs::exists(path) && !fs::is_regular_file(path))
    throw UserError("{}: this is not a regular file; name one, or - for standard output",
                    path.string());
}

Descriptor locked_journal(const Path& path, const Path& target) {
  // A private report has a private journal.
  const auto mode =
      fs::exists(target) ? static_cast<mode_t>(fs::status(target).permissions()) : DEFFILEMODE;
  Descriptor journal;
  // The run before may remove its journal between our opening and locking it.
  for (struct stat status{}; status.st_nlink == 0;) {
    journal = Descriptor(open(journal_beside(target).c_str(),
                              O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK,
                              (mode & DEFFILEMODE) | S_IWUSR));
    if (!journal.is_open()) fail_to_write(journal_beside(path));
    // Some cluster file systems have no locks at all; only a held one is an error.
    struct flock whole_file {};
    whole_file.l_type = F_WRLCK;
    if (fcntl(journal.get(), F_OFD_SETLK, &whole_file) != 0 &&
        (errno == EAGAIN || errno == EACCES)) {
      throw UserError("{}: another vbench is writing it; wait, or choose another -o",
                      path.string());
    }
    if (fstat(journal.get(), &status) != 0) fail_to_write(path);
  }
  return journal;
}

}  // namespace

void check_output(const Path& path, IfExists allowed, std::string_view remedy) {
  check_regular(path);
  if (!report_exists(path)) return;
  if (allowed == IfExists::refuse)
    throw UserError("{} exists{}; {}", path.string(), fs::exists(path) ? "" : " as a journal",
                    remedy);
  if (allowed == IfExists::replace_unless_report && may_be_report(path))
    throw UserError("{} exists, and looks like a report; {}", path.string(), remedy);
}

OutputClaim::OutputClaim(Path path, IfExists allowed, std::string_view remedy)
    : path_(std::move(path)) {
  check_regular(path_);
  target_ = resolved(path_);
  create_parent_folders(target_);
  journal_ = locked_journal(path_, target_);
  empty_journal_ =
      std::make_unique<TemporaryFile>(journal_beside(target_), TemporaryFile::Removed::if_empty);
  check_output(path_, allowed, remedy);  // under the lock, so that no file appears after it
}

// A kill between the two steps is harmless: folding a round in twice adds nothing.
void OutputClaim::save(const Report& report) const {
  replace_file(target_, [&](std::ostream& out) { write_report(report, out); });
  clear_journal();
}

void OutputClaim::save_without_loss(const Report& report, std::string_view remedy) const {
  try {
    const auto lost = report_exists(path_) ? case_lost(read_report(path_), report) : std::nullopt;
    if (lost) throw UserError("{} has rounds of {} that would be lost", path_.string(), *lost);
  } catch (const UserError& error) {
    throw UserError("{}. Nothing was written; {}", error.what(), remedy);
  }
  save(report);
}

void OutputClaim::save(std::string_view text) const {
  replace_file(target_, text);
  clear_journal();
}

void OutputClaim::append_to_journal(const std::string& line) const {
  if (!journal_.write(line + '\n')) fail_to_write(journal_beside(target_));
}

void OutputClaim::clear_journal() const {
  if (ftruncate(journal_.get(), 0) != 0) fail_to_write(journal_beside(target_));
  if (fs::is_symlink(path_)) unlink(journal_beside(path_).c_str());
}

Path fresh_report_path(const std::string& prefix) {
  const std::string time = replace_all(replace_all(utc_now(), ":", ""), "-", "");
  return fmt::format("results/{}-{}-{:06x}.json", prefix, time, std::random_device()() >> 8U);
}

}  // namespace vbench
