#include <csignal>
#include <thread>

#include "base/errors.hpp"
#include "base/signals.hpp"
#include "build_info.hpp"
#include "cli/parser.hpp"
#include "cli/terminal.hpp"
#include "system/allocation.hpp"
#include "worker/worker.hpp"

namespace vbench {
namespace {

Exit dispatch(const Strings& words) {
  if (words.size() > 1 && (words[1] == "--version" || words[1] == "-V")) {
    print(fmt::format("vbench {}\n", build::version));
    return {};
  }
  const auto parsed = parse_command_line(words);
  return parsed ? parsed->command->run(parsed->invocation) : Exit{};
}

// Rank 0 meets the same error, and mpirun then ends this rank before it repeats it. With variables
// that are only left over, nobody does.
void let_rank_0_speak_first() {
  const auto launched = launched_rank();
  if (!launched || launched->rank == 0 || launched->by_slurm) return;
  std::signal(SIGTERM, SIG_DFL);
  std::this_thread::sleep_for(std::chrono::seconds(5));
}

int run_program(const Strings& words) {
  Exit exit;
  try {
    if (words.size() > 1 && words[1] == "worker")
      return worker_main({words.begin() + 2, words.end()});
    set_up_signals();
    exit = dispatch(words);
  } catch (const Interrupted& interrupted) {
    // A reader that has seen enough, such as `head`, needs no word.
    if (interrupted.signal != SIGPIPE) tell("Stopped by a signal.");
    return exit_signal_base + interrupted.signal;
  } catch (const std::exception& error) {
    let_rank_0_speak_first();
    exit = {exit_usage, error.what()};
  }
  if (exit.code != exit_ok) tell_lines("vbench: " + exit.reason);
  return exit.code;
}

}  // namespace
}  // namespace vbench

int main(int argc, char** argv) {
  vbench::hold_standard_descriptors();
  return vbench::run_program({argv, argv + argc});
}
