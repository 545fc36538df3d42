#pragma once

#include <chrono>
#include <utility>

namespace vbench {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// A time limit that stands still while the process is suspended. It must be asked several times a
// second, and takes a longer silence for a suspension, since a frozen cgroup gets no signal.
class Countdown {
 public:
  explicit Countdown(double seconds) : left_(seconds) {}

  bool has_run_out() {
    constexpr double longest_silence = 0.75;
    const double silence = std::exchange(since_asked_, Stopwatch()).seconds();
    if (silence > longest_silence) {
      was_suspended_ = true;
    } else {
      left_ -= silence;
    }
    return left_ <= 0;
  }
  [[nodiscard]] bool was_suspended() const { return was_suspended_; }

 private:
  double left_;
  Stopwatch since_asked_;
  bool was_suspended_ = false;
};

}  // namespace vbench
