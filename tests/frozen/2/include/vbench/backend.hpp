// All that a backend's author includes. Derive from Backend, add
// `static Description describe()`, and end the file with VBENCH_BACKEND(YourClass).
#pragma once

#include <chrono>
#include <cstring>
#include <vbench/case.hpp>
#include <vbench/description.hpp>
#include <vbench/errors.hpp>
#include <vbench/ops.hpp>

namespace vbench {

struct Membership {
  unsigned rank = 0;
  unsigned ranks = 1;
};

// A backend allocates, moves and computes. vbench writes the inputs, decides how many samples to
// take and checks the result. The constructor must not touch hardware: it runs on login nodes too.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  // The host memory that this rank will need; vbench refuses the case if it is not there.
  [[nodiscard]] virtual std::uint64_t host_bytes(const Case& c) const { return c.held_bytes(); }

  // Starts the runtime and notes its version and devices. Throws Skipped if it cannot run here.
  virtual Membership open(Notes& /*system*/) { return {}; }

  // Compiles the case's loop ahead of a run, without open() and for any machine of a cluster.
  virtual void build(const Case& /*c*/) {}

  // Allocates and first touches the arrays. A copy of the output that view() does not show must
  // be overwritten here, so that an earlier case's result cannot pass for this one's.
  virtual void prepare(const Case&) = 0;

  // Where vbench writes the inputs before upload() and reads the output after download().
  virtual View view(Array) = 0;

  // Once the inputs are there; before each sample; before a compute on a cold cache. These are
  // untimed, but a cold start pays for the first two.
  virtual void tune() {}
  virtual void reset() {}
  virtual void flush_cache() {}

  // Timed steps return their seconds, by the backend's best clock, once their work has ended.
  // compute() does all its repeats, and returns the time of them all. vbench checks these times.
  virtual double upload() { return 0; }
  virtual double compute(std::uint64_t repeats) = 0;
  virtual double download() { return 0; }

  // What really ran. The default is one host thread with no transfer.
  virtual Execution observe(Notes& /*details*/) { return {}; }

  // Notes what the sensors of the case's GPU read now; docs/backends.md has their names.
  virtual void sense(Notes& /*readings*/, bool /*only_energy*/) {}

  // For a backend with ranks: every rank gets every rank's bytes, in rank order.
  virtual void all_gather(const void* mine, std::uint64_t bytes, void* everyone) {
    std::memcpy(everyone, mine, bytes);
  }
};

// The host's seconds for `repeats` calls of `work`.
template <class Work>
double host_seconds(Work&& work, std::uint64_t repeats = 1) {
  const auto start = std::chrono::steady_clock::now();
  for (std::uint64_t i = 0; i < repeats; ++i) {
    work();
    asm volatile("" ::: "memory");  // or the compiler may merge the repeats
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace vbench

#include <vbench/export.hpp>
