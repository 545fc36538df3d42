#include "loops/module.hpp"

#include <dlfcn.h>

#include <cstring>
#include <sstream>

namespace vbench {

namespace embedded {
extern const std::string_view loop_terms;
}

// The files that these lines name stand before them already.
static std::string without_includes(std::string_view files) {
  std::istringstream lines{std::string(files)};
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#include \"") && line != "#pragma once") text += line + '\n';
  }
  return text;
}

std::string build_module(const Case& c, const Recipe& recipe) {
  const std::string source = is_shipped(c) ? ""
                                           : without_includes(embedded::loop_terms) +
                                                 without_includes(recipe.kernels) + c.loop->source;
  const vbench_recipe raw{sizeof raw,
                          source.c_str(),
                          recipe.source_suffix.c_str(),
                          recipe.module_suffix.c_str(),
                          recipe.shipped_name.c_str(),
                          recipe.compiler.c_str(),
                          recipe.variable.c_str(),
                          recipe.flags.c_str(),
                          recipe.remedy.c_str()};
  const char* answer = "";
  const int status = c.services->build(&raw, &answer);
  if (status == VBENCH_SKIPPED) throw Skipped(answer);
  if (status != VBENCH_OK) throw Refused(answer);
  return answer;
}

const void* open_module(const Case& c, const std::string& path) {
  void* const module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* const exported = module == nullptr ? nullptr : dlsym(module, c.loop->symbol.c_str());
  if (exported != nullptr) return exported;
  throw Refused(std::string("cannot load the loop: ") + dlerror() +
                (is_shipped(c) ? "; install vbench again"
                               : "; set VBENCH_CACHE to a folder that allows programs"));
}

element::AnyData data_of(const Case& c, const Arrays& arrays) {
  element::AnyData data{};
  static_assert(std::size(data.arrays) == max_loop_arrays &&
                std::size(data.scalars) == max_loop_scalars);
  std::copy_n(arrays.starts.begin(), max_loop_arrays, data.arrays);
  std::memcpy(data.scalars, c.loop->scalars.data(), c.loop->scalars.size());
  return data;
}

}  // namespace vbench
