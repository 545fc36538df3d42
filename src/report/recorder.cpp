#include "report/recorder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "base/json.hpp"
#include "report/codec.hpp"
#include "report/reading.hpp"

namespace vbench {

OutputClaim::OutputClaim(Path path) : path_(std::move(path)) {
  create_parent_folders(path_);
  // The run before may remove its journal between our opening and locking it.
  for (struct stat status{}; status.st_nlink == 0;) {
    journal_ = Descriptor(
        open(journal_of(path_).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!journal_.is_open()) fail_to_write(path_);
    // Some cluster file systems have no locks at all; only a held one is an error.
    struct flock whole_file {};
    whole_file.l_type = F_WRLCK;
    if (fcntl(journal_.get(), F_OFD_SETLK, &whole_file) != 0 &&
        (errno == EAGAIN || errno == EACCES)) {
      throw UserError("{}: another vbench is writing it; wait, or choose another -o",
                      path_.string());
    }
    if (fstat(journal_.get(), &status) != 0) fail_to_write(path_);
  }
}

OutputClaim::~OutputClaim() {
  struct stat status {};
  if (journal_.is_open() && fstat(journal_.get(), &status) == 0 && status.st_size == 0) {
    unlink(journal_of(path_).c_str());
  }
}

void OutputClaim::append(const std::string& line) const {
  if (!journal_.write(line + '\n')) fail_to_write(journal_of(path_));
}

void OutputClaim::clear_journal() const {
  if (ftruncate(journal_.get(), 0) != 0) fail_to_write(journal_of(path_));
}

Path fresh_report_path(const std::string& prefix) {
  const std::string time = replace_all(replace_all(utc_now(), ":", ""), "-", "");
  return fmt::format("results/{}-{}-{:06x}.json", prefix, time, std::random_device()() >> 8U);
}

void save_report(const Report& report, const Path& path) {
  replace_file(path, [&](std::ostream& out) { write_report(report, out); });
}

Recorder::Recorder(Report start, std::optional<OutputClaim> claim)
    : merger_(std::move(start)), claim_(std::move(claim)) {
  merger_.report().complete = false;
  save();
}

// A kill between the two steps is harmless: folding a round in twice adds nothing.
void Recorder::save() {
  if (!claim_) return;
  save_report(merger_.report(), claim_->path());
  claim_->clear_journal();
}

void Recorder::add(Result result) {
  if (claim_) claim_->append(fmt::format(R"({{"results":[{}]}})", dump(encode(result))));
  merger_.add(std::move(result));
}

void Recorder::add(const std::string& key, const System& system) {
  if (claim_) claim_->append(fmt::format(R"({{"systems":{{{}:{}}}}})", dump(key), system.json));
  merger_.add(key, system);
}

const Report& Recorder::finish(bool complete) {
  merger_.report().complete = complete;
  save();
  claim_.reset();
  return merger_.report();
}

}  // namespace vbench
