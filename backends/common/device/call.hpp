// What a module of C++ kernels exports for a loop. It is compiled at run time too.
#pragma once

#include "device/shape.hpp"
#include "loops/element.hpp"

namespace vbench::element {

struct Call {
  const AnyData* data;  // as the device addresses the arrays
  Count n;
  Shape shape;
  void* totals;
  void* context;  // what the model's kernels need besides, such as its queue
};

// One step, which may end later.
using Launch = void(const Call&);

}  // namespace vbench::element

#define VBENCH_EXPORTED extern "C" __attribute__((visibility("default")))
