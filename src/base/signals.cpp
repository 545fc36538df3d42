#include "base/signals.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "base/clock.hpp"
#include "base/errors.hpp"

namespace vbench {
namespace {

volatile std::sig_atomic_t stop_signal = 0;
// No command has more than two journals and a draft at once.
std::array<std::atomic<const TemporaryFile*>, 8> temporary_files;

void end_tidily(int number) {
  for (const auto& slot : temporary_files) {
    if (const TemporaryFile* file = slot) file->remove();
  }
  constexpr std::string_view line = "Stopped by a signal.\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, line.data(), line.size());
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// Under nohup, or in a script's background, it stays ignored.
void handle_unless_ignored(int number, void (*handler)(int)) {
  if (std::signal(number, handler) == SIG_IGN) std::signal(number, SIG_IGN);
}

void replace_in_slots(const TemporaryFile* old, const TemporaryFile* file) {
  for (auto& slot : temporary_files) {
    if (const TemporaryFile* expected = old; slot.compare_exchange_strong(expected, file)) return;
  }
}

}  // namespace

TemporaryFile::TemporaryFile(std::string path, Removed when) : path_(std::move(path)), when_(when) {
  replace_in_slots(nullptr, this);
}

TemporaryFile::~TemporaryFile() {
  remove();
  replace_in_slots(this, nullptr);
}

void TemporaryFile::remove() const {
  struct stat status {};
  if (when_ == Removed::always || (stat(path_.c_str(), &status) == 0 && status.st_size == 0))
    unlink(path_.c_str());
}

void set_up_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) handle_unless_ignored(number, end_tidily);
}

void catch_stop_signals() {
  const auto record = [](int number) { stop_signal = number; };
  std::signal(SIGINT, record);
  std::signal(SIGTERM, record);
  handle_unless_ignored(SIGHUP, record);
}

void throw_if_interrupted() {
  if (stop_signal != 0) throw Interrupted(stop_signal);
}

void sleep_interruptibly(double seconds) {
  for (const Stopwatch clock; clock.seconds() < seconds;) {
    poll(nullptr, 0, 20);
    throw_if_interrupted();
  }
}

}  // namespace vbench
