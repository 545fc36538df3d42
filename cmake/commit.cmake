# Run at each build: writes the source's commit to OUTPUT, touching the file only if it changed.
set(commit "")
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git -C "${SOURCE}" describe --always --dirty --abbrev=10
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#include "build_info.hpp"
const char* const vbench::build::commit = "@commit@";
]] @ONLY)
