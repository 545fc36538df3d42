// The worker's end of its link to the driver.
#pragma once

#include <atomic>
#include <cstdio>
#include <memory>

#include "base/files.hpp"
#include "base/json.hpp"

namespace vbench {

// Takes over standard input and output, so that nothing a plugin prints or reads can touch them.
// From then on, the process ends when its parent or its driver has gone.
class Channel {
 public:
  Channel();

  // Only the first rank hears the driver.
  void set_leading(bool leads) { watch_->leads = leads; }
  void send(const Json& message);
  // Empty once the driver has no more to ask.
  std::string receive();

 private:
  struct Watch {
    std::atomic<bool> leads = false;
    std::atomic<bool> owes_answer = true;
  };
  void start_watching() const;

  Descriptor out_;
  std::unique_ptr<FILE, int (*)(FILE*)> in_;
  std::shared_ptr<Watch> watch_ = std::make_shared<Watch>();
};

}  // namespace vbench
