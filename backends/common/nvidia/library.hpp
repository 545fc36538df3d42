// NVIDIA's driver libraries are loaded at run time, so that a plugin also loads where they are
// absent. Their few entry points and constants are declared here, since OpenACC builds without the
// CUDA toolkit; tests/doubles checks them against the real headers.
#pragma once

#include <dlfcn.h>

namespace vbench {

class DriverLibrary {
 public:
  explicit DriverLibrary(const char* file) : handle_(dlopen(file, RTLD_NOW)) {}

  [[nodiscard]] bool loaded() const { return handle_ != nullptr; }

  // Null if it does not exist.
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(loaded() ? dlsym(handle_, name) : nullptr);
  }

  // The function's status, where 0 is success; -1 if it does not exist.
  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const {
    const auto found = function<int(Arguments...)>(name);
    return found == nullptr ? -1 : found(arguments...);
  }

 private:
  void* handle_;
};

}  // namespace vbench
