// Compiles source into a cache that jobs on a shared file system can use at once.
#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

namespace vbench::loop {

struct Recipe {
  std::string source;
  std::string source_suffix, module_suffix;
  std::string compiler;  // a path, or the name of a program
  std::string variable;  // that names another
  std::string flags;
  std::string remedy;  // for a compiler that is missing or fails
};

struct Built {
  Path module;
  std::string compiler;  // its own account of its version
  bool was_cached;
};

// Throws Skipped if it cannot be built here, and Refused if the cache cannot be written.
Built build_module(const Recipe& recipe);

// Where modules and helpers that came with vbench lie.
Path shipped_folder();

}  // namespace vbench::loop
