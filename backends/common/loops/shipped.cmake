# The ops that are loops come compiled, as modules like those that a user's loop is built into.
set(loops_dir "${plugin_dir}/loops")
set(loop_terms "${CMAKE_CURRENT_LIST_DIR}/element.hpp" "${CMAKE_CURRENT_LIST_DIR}/math.hpp")
set(shipped_loops "${CMAKE_CURRENT_LIST_DIR}/shipped.inc")
set(common_dir "${CMAKE_CURRENT_SOURCE_DIR}/common")

# vbench_shipped_loops(NAME PACKAGE COMPILER FLAGS SUFFIX FILE...) builds loops/NAME.so, as the target
# vbench_loops_NAME, from the kernels in the last FILE.
function(vbench_shipped_loops name package compiler flags suffix)
  list(GET ARGN -1 kernels)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/shipped-${name}${suffix}")
  file(CONFIGURE OUTPUT "${source}" CONTENT "#include \"${kernels}\"\n#include \"loops/shipped.inc\"\n")
  separate_arguments(flags UNIX_COMMAND "${flags}")
  add_custom_command(OUTPUT "${loops_dir}/${name}.so"
    COMMAND "${compiler}" "${source}" -o "${loops_dir}/${name}.so" "-I${common_dir}" ${flags}
    DEPENDS ${loop_terms} "${shipped_loops}" ${ARGN}
    COMMENT "Compiling the loops of ${name}" VERBATIM)
  add_custom_target(vbench_loops_${name} DEPENDS "${loops_dir}/${name}.so")
  install(PROGRAMS "${loops_dir}/${name}.so" DESTINATION ${VBENCH_PLUGIN_DIR}/loops COMPONENT ${package} OPTIONAL)
endfunction()
file(MAKE_DIRECTORY "${loops_dir}")
