# vbench_embed(TARGET NAME FILE...) defines `std::string_view vbench::embedded::NAME` as the files'
# bytes, one after the other.
function(vbench_embed target name)
  set(bytes "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" hex HEX)
    string(APPEND bytes "${hex}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endforeach()
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT [[
#include <string_view>
namespace vbench::embedded {
static const char bytes[] = {@bytes@ 0};
extern const std::string_view @name@(bytes, sizeof bytes - 1);
}
]] @ONLY)
  target_sources(${target} PRIVATE "${source}")
endfunction()
