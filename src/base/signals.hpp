// Turns Ctrl-C, SIGTERM and SIGHUP into an Interrupted exception at the next wait.
#pragma once

namespace vbench {

// A closed pipe or a file size limit then shows as a failed write.
void ignore_write_signals();
void catch_stop_signals();
void throw_if_interrupted();
void sleep_interruptibly(double seconds);

}  // namespace vbench
