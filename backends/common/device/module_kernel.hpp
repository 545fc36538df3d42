// Loads a case's kernels for a model that is compiled from C++.
#pragma once

#include "device/call.hpp"
#include "device/runtime.hpp"
#include "loops/module.hpp"

namespace vbench {

class ModuleKernel : public Kernel {
 public:
  void observe(Execution& execution, Notes& details) const override;

 protected:
  ModuleKernel(const Work& work, const Recipe& recipe);

  void launch(const Shape& shape, void* totals, void* context) const {
    launch_({&data_, case_.n, shape, totals, context});
  }

  const Case& case_;
  void* host_totals_;
  double loading_seconds_ = 0;

 private:
  element::AnyData data_;
  element::Launch* launch_ = nullptr;
};

}  // namespace vbench
