#include "run/worker_link.hpp"

#include <csignal>
#include <cstring>

#include "base/clock.hpp"
#include "base/errors.hpp"
#include "base/signals.hpp"
#include "worker/protocol.hpp"

namespace vbench {
namespace {

// Unpinning tens of gigabytes takes seconds.
constexpr double seconds_to_close = 30;
// A short --timeout is meant for the case, not for starting a runtime on a busy file system.
constexpr double least_seconds_to_start = 10;

std::string last_words(const std::string& errors) {
  Strings lines = split(errors, '\n');
  std::erase_if(lines, [](const std::string& line) {
    return line.find_first_not_of("-=*") == std::string::npos;
  });
  constexpr std::size_t most_bytes = 600;
  const std::string text = printable(join(lines, " "));
  return text.size() <= most_bytes ? text : "..." + text.substr(text.size() - most_bytes);
}

Process started(const Command& command) {
  try {
    return Process(command);
  } catch (const std::system_error& error) {
    throw WorkerLost(Status::crashed,
                     fmt::format("cannot start a worker ({}); see `ulimit -a`, then use --resume",
                                 error.what()));
  }
}

}  // namespace

WorkerLink::WorkerLink(const Command& command, double timeout, std::function<void()> on_idle)
    : process_(started(command)),
      on_idle_(std::move(on_idle)),
      greeting_(receive(std::max(timeout, least_seconds_to_start))) {}

WorkerLink::~WorkerLink() { process_.finish(busy_ ? 0 : seconds_to_close); }

Json WorkerLink::ask(const Json& request, double timeout) {
  busy_ = true;
  process_.write_line(dump(request));
  return receive(timeout);
}

Json WorkerLink::receive(double timeout) {
  Countdown limit(timeout);
  try {
    while (const auto line = process_.read_line(limit, on_idle_)) {
      const auto marker = line->find(message_marker);
      if (marker == std::string::npos) continue;
      Json message = Json::parse(line->substr(marker + message_marker.size()), nullptr, false);
      if (!message.is_object()) {
        throw WorkerLost(
            Status::crashed,
            "the launcher garbled the worker's answer; do not let it label output lines");
      }
      if (message.contains("fatal"))
        throw WorkerLost(message["fatal"].get<Status>(), message["reason"].get<std::string>());
      busy_ = false;
      was_suspended_ = limit.was_suspended();
      return message;
    }
  } catch (const TimedOut&) {
    throw WorkerLost(Status::timeout,
                     fmt::format("no result after {:g} s; raise --timeout, or lower --n", timeout));
  }
  explain_exit();
}

void WorkerLink::explain_exit() {
  const int code = process_.finish(5);
  const int signal = code - exit_signal_base;
  // A scheduler signals every process of a job; the driver's own signal may be a moment behind.
  if (signal == SIGTERM || signal == SIGINT) sleep_interruptibly(0.3);
  throw_if_interrupted();
  std::string reason =
      signal > 0 && signal < NSIG
          ? fmt::format("the worker died of signal {} ({})", signal, strsignal(signal))
          : fmt::format("the worker ended with code {}", code);
  if (signal == SIGKILL) reason += ", perhaps for lack of memory";
  if (const std::string words = last_words(process_.errors()); !words.empty())
    reason += ": " + words;
  throw WorkerLost(Status::crashed, reason);
}

Result undisturbed(const std::function<Attempt()>& attempt) {
  constexpr int most_tries = 3;
  for (int tries = 1;; ++tries) {
    Attempt last = attempt();
    if (!last.was_suspended) return std::move(last.result);
    if (tries < most_tries) continue;
    last.result.warnings.emplace_back(
        "the job was suspended during each try at a round, so a sample may hold that time");
    return std::move(last.result);
  }
}

}  // namespace vbench
