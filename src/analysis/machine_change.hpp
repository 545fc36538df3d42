// What the yardstick says of a change: the machine may have changed, and not the build.
#pragma once

#include "analysis/round_logs.hpp"
#include "stats/strays.hpp"

namespace vbench {

class MachineChange {
 public:
  // Nothing unless both sides have the same yardstick beside every sample, on the same hardware.
  static std::optional<MachineChange> of(const Evidence& evidence, const RoundLogs& times);

  // The core's yardstick swings wider than kernels do, and may differ from build to build.
  [[nodiscard]] bool can_correct() const { return evidence_.next->yardstick == memory_yardstick; }
  // The most of the yardstick's change that the case can have followed. One whose `judged` rounds
  // stayed steady while the yardstick swung does not depend on what moved it.
  [[nodiscard]] double explained(double yardstick_ratio, const Sides& judged) const;
  // Doubts a verdict that the machine explains, and may decide one that it hid.
  void revise(Weighing& weighing, double threshold, double alpha) const;

 private:
  MachineChange(const Evidence& evidence, const RoundLogs& times, RoundLogs relative)
      : evidence_(evidence), times_(times), relative_(std::move(relative)) {}

  const Evidence& evidence_;
  const RoundLogs& times_;
  RoundLogs relative_;  // times over the yardstick's
};

}  // namespace vbench
