#include "worker/channel.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <thread>

#include "worker/protocol.hpp"

namespace vbench {

Channel::Channel()
    : out_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)),
      in_(fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r"), &fclose) {
  if (!out_.is_open() || !in_) throw std::system_error(errno, std::system_category(), "dup");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  dup2(Descriptor(open("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
  start_watching();
}

// A rank's parent is a launcher, which may be killed without passing that on; a parent-death signal
// would fire when the launcher's forking thread ends. A launcher behind a wrapper outlives the
// driver, but passes on the end of its input, and ends the other ranks once the first has left.
void Channel::start_watching() const {
  std::thread([parent = getppid(), input = fileno(in_.get()), watch = watch_] {
    const auto driver_has_left = [&] {
      pollfd hung_up{input, POLLRDHUP, 0};
      return watch->leads && poll(&hung_up, 1, 0) > 0 && watch->owes_answer;
    };
    while (getppid() == parent && !driver_has_left())
      std::this_thread::sleep_for(std::chrono::milliseconds(250));
    _exit(1);
  }).detach();
}

void Channel::send(const Json& message) {
  watch_->owes_answer = false;
  if (!out_.write(fmt::format("\n{}{}\n", message_marker, dump(message)))) _exit(1);
}

std::string Channel::receive() {
  std::string line;
  for (int c = 0; (c = fgetc(in_.get())) != EOF && c != '\n';) line += static_cast<char>(c);
  watch_->owes_answer = !line.empty();
  return line;
}

}  // namespace vbench
