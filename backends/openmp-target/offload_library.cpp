#include <dlfcn.h>

#include <filesystem>
#include <vbench/errors.hpp>

#include "offload.hpp"

namespace vbench::target {

const Offload& load_offload() {
  Dl_info plugin{};
  dladdr(reinterpret_cast<void*>(&load_offload), &plugin);
  const auto path =
      std::filesystem::path(plugin.dli_fname).parent_path() / "loops/openmp-target-runtime.so";
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const exported = library == nullptr ? nullptr : dlsym(library, "vbench_offload");
  if (exported == nullptr) {
    throw Skipped(std::string("cannot load OpenMP's runtime: ") + dlerror() +
                  "; install it, or load the module of the compiler that built this backend");
  }
  return *reinterpret_cast<const Offload* (*)()>(exported)();
}

}  // namespace vbench::target
