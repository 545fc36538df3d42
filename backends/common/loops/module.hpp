// Has vbench build a backend's kernels for a loop, and loads them.
#pragma once

#include <string_view>
#include <vbench/layout.hpp>

#include "loops/element.hpp"

namespace vbench {

// abi.h explains the fields.
struct Recipe {
  std::string shipped_name;
  std::string_view kernels;  // templates that define VBENCH_EXPORT_LOOP
  std::string compiler;
  std::string variable;
  std::string flags;
  std::string remedy;
  std::string source_suffix = ".cpp";
  std::string module_suffix = ".so";
};

inline bool is_shipped(const Case& c) { return c.loop->source.empty(); }
inline bool has_fast_math(const Case& c) { return c.axis("math") == "fast"; }
// What GCC and Clang make of --math fast. -ffast-math itself would change the whole process.
inline constexpr const char* relaxed_math =
    " -fassociative-math -freciprocal-math -ffinite-math-only -fno-signed-zeros -fno-trapping-math "
    "-fno-math-errno -DVBENCH_VECTOR_MATH";

// The module's path. These throw Skipped or Refused.
std::string build_module(const Case& c, const Recipe& recipe);
// What VBENCH_EXPORT_LOOP exported.
const void* open_module(const Case& c, const std::string& path);
inline const void* load_module(const Case& c, const Recipe& recipe) {
  return open_module(c, build_module(c, recipe));
}

element::AnyData data_of(const Case& c, const Arrays& arrays);

}  // namespace vbench
