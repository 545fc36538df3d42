// One op or loop on device vectors, behind an interface that needs no CUDA compiler.
#pragma once

#include <memory>

#include <vbench/layout.hpp>

#include "nvidia/devices.hpp"

namespace vbench {

// All of it runs on the default stream.
class ThrustJob {
 public:
  static std::unique_ptr<ThrustJob> make(const Case& c, const Arrays& host);
  static std::unique_ptr<ThrustJob> of_loop(const Case& c, const Device& device,
                                            const Arrays& host);
  static void build_loop(const Case& c);
  virtual ~ThrustJob() = default;

  // Overwrites the output, so that each download must come from its own compute.
  virtual void reset() = 0;
  virtual void upload() = 0;
  virtual void compute() = 0;
  virtual void download() = 0;
};

}  // namespace vbench
