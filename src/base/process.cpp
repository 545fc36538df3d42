#include "base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <iostream>

#include "base/environment.hpp"
#include "base/errors.hpp"
#include "base/signals.hpp"

namespace vbench {
namespace {

constexpr std::size_t kept_error_bytes = 4096;
constexpr double seconds_to_obey_sigterm = 2;

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::system_category(), "pipe");
    read = Descriptor(ends[0]);
    write = Descriptor(ends[1]);
  }
  Descriptor read, write;
};

void hide_variables(const Strings& prefixes) {
  Strings names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (std::ranges::any_of(prefixes,
                            [&](const auto& start) { return variable.starts_with(start); }))
      names.push_back(variable.substr(0, variable.find('=')));
  }
  for (const auto& name : names) unsetenv(name.c_str());
}

[[noreturn]] void become(const Command& command, pid_t parent) {
  // Its own group keeps Ctrl-C from the child, and lets us end all that it started.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  for (const int number : {SIGPIPE, SIGXFSZ, SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  hide_variables(command.hidden_prefixes);
  for (const auto& [name, value] : command.environment) setenv(name.c_str(), value.c_str(), 0);
  std::vector<char*> arguments;
  for (const auto& word : command.words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  std::cerr << "cannot start " << command.words[0] << ": " << std::strerror(errno) << '\n';
  _exit(127);
}

std::string read_some(Descriptor& from) {
  std::array<char, 65536> chunk;
  const ssize_t count = read(from.get(), chunk.data(), chunk.size());
  if (count > 0) return {chunk.data(), static_cast<std::size_t>(count)};
  if (count == 0 || errno != EINTR) from.close();
  return {};
}

}  // namespace

Process::Process(const Command& command) : echo_errors_(command.echo_errors) {
  Pipe in;
  Pipe out;
  Pipe err;
  std::cout.flush();
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::system_category(), "fork");
  if (pid_ == 0) {
    dup2(in.read.get(), STDIN_FILENO);
    dup2(out.write.get(), STDOUT_FILENO);
    dup2(err.write.get(), STDERR_FILENO);
    become(command, parent);
  }
  input_ = std::move(in.write);
  output_ = std::move(out.read);
  error_ = std::move(err.read);
}

Process::~Process() { finish(0); }

void Process::write_line(const std::string& line) {
  if (!input_.write(line + '\n')) input_.close();
}

// True if anything arrived on the output, or it ended.
bool Process::pump(int milliseconds) {
  std::array<pollfd, 2> watched{{{output_.get(), POLLIN, 0}, {error_.get(), POLLIN, 0}}};
  if (poll(watched.data(), watched.size(), milliseconds) <= 0) return false;
  if (watched[0].revents != 0) unread_ += read_some(output_);
  if (watched[1].revents != 0) {
    const std::string text = read_some(error_);
    if (echo_errors_) std::cerr << text;
    errors_ += text;
    if (errors_.size() > kept_error_bytes) errors_.erase(0, errors_.size() - kept_error_bytes);
  }
  return watched[0].revents != 0;
}

// Leaves the child unreaped, so that its group's number cannot be reused yet.
bool Process::has_exited() const {
  siginfo_t info{};
  return exit_code_ ||
         waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

std::optional<std::string> Process::read_line(Countdown& limit,
                                              const std::function<void()>& on_idle) {
  for (std::size_t searched = 0;;) {
    const bool is_late = limit.has_run_out();
    if (const auto end = unread_.find('\n', searched); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    searched = unread_.size();
    throw_if_interrupted();
    if (!output_.is_open()) {
      return unread_.empty() ? std::nullopt : std::optional(std::exchange(unread_, {}));
    }
    if (is_late) throw TimedOut("no answer in time");
    // A grandchild may hold the pipe open after the child has gone.
    const bool gone = has_exited();
    if (!pump(gone ? 0 : 200)) {
      if (gone) output_.close();
      if (on_idle) on_idle();
    }
  }
}

bool Process::wait_for_exit(double seconds) {
  Countdown limit(seconds);
  for (const Stopwatch clock; !has_exited();) {
    if (limit.has_run_out()) return false;
    pump(clock.seconds() < 0.05 ? 1 : 10);
  }
  return true;
}

int Process::finish(double patience) {
  if (exit_code_) return *exit_code_;
  input_.close();
  if (!wait_for_exit(patience)) {
    kill(pid_, SIGTERM);  // a launcher then cleans up after its ranks
    wait_for_exit(seconds_to_obey_sigterm);
  }
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  int status = 0;
  waitpid(pid_, &status, 0);
  pump(0);
  exit_code_ = WIFSIGNALED(status) ? exit_signal_base + WTERMSIG(status) : WEXITSTATUS(status);
  return *exit_code_;
}

Finished run_to_end(const Command& command, double timeout) {
  Process process(command);
  std::string output;
  Countdown limit(timeout);
  try {
    while (const auto line = process.read_line(limit)) output += *line + '\n';
  } catch (const TimedOut&) {
    throw UserError("{} gave no answer in {}; try it by hand", shell_command(command.words),
                    format_seconds(timeout));
  }
  const int exit_code = process.finish(timeout);
  return {exit_code, std::move(output), trim(process.errors())};
}

std::optional<Path> find_program(const std::string& program) {
  const bool is_path = program.find('/') != std::string::npos;
  for (const Path folder :
       is_path ? Strings{""} : split(environment_text("PATH").value_or(""), ':')) {
    if (access((folder / program).c_str(), X_OK) == 0) return folder / program;
  }
  return std::nullopt;
}

}  // namespace vbench
