#include "base/errors.hpp"
#include "base/signals.hpp"
#include "build_info.hpp"
#include "cli/parser.hpp"
#include "cli/terminal.hpp"
#include "system/allocation.hpp"
#include "worker/worker.hpp"

namespace vbench {
namespace {

int dispatch(const Strings& words) {
  if (words.size() > 1 && words[1] == "worker")
    return worker_main({words.begin() + 2, words.end()});
  ignore_write_signals();
  if (words.size() > 1 && (words[1] == "--version" || words[1] == "-V")) {
    print(fmt::format("vbench {}\n", build::version));
    return exit_ok;
  }
  const auto parsed = parse_command_line(words);
  return parsed ? parsed->command->run(parsed->invocation) : exit_ok;
}

}  // namespace
}  // namespace vbench

int main(int argc, char** argv) {
  using namespace vbench;
  try {
    return dispatch({argv, argv + argc});
  } catch (const Interrupted& interrupted) {
    return exit_signal_base + interrupted.signal;
  } catch (const std::exception& error) {
    // Rank 0 meets the same error, and a failure here would get it killed before it could say so.
    if (const auto launched = launched_rank(); launched && launched->rank > 0) return exit_ok;
    tell(std::string("vbench: ") + error.what());
    return exit_usage;
  }
}
