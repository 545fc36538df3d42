#include "device/module_kernel.hpp"

#include "device/as_loop.hpp"

namespace vbench {

ModuleKernel::ModuleKernel(const Work& work, const Recipe& recipe)
    : case_(work.c), host_totals_(work.totals), data_(data_of(as_loop(work.c), work.arrays)) {
  const Case looped = as_loop(case_);
  const std::string path = build_module(looped, recipe);
  void* exported = nullptr;
  loading_seconds_ = host_seconds([&] { exported = const_cast<void*>(open_module(looped, path)); });
  launch_ = case_.loop
                ? reinterpret_cast<element::Launch*>(exported)
                : reinterpret_cast<element::Launch* (*)(Op, Type)>(exported)(case_.op, case_.type);
}

void ModuleKernel::observe(Execution& /*execution*/, Notes& details) const {
  details.set("setup_seconds/loading", loading_seconds_);
}

}  // namespace vbench
