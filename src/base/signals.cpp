#include "base/signals.hpp"

#include <poll.h>

#include <csignal>

#include "base/clock.hpp"
#include "base/errors.hpp"

namespace vbench {
namespace {
volatile std::sig_atomic_t stop_signal = 0;
}

void ignore_write_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void catch_stop_signals() {
  const auto record = [](int number) { stop_signal = number; };
  std::signal(SIGINT, record);
  std::signal(SIGTERM, record);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, record) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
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
