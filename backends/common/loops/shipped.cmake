# The ops that are loops come compiled, as modules like those that a user's loop is built into.
set(loops_dir "${plugin_dir}/loops")
set(loop_terms "${CMAKE_CURRENT_LIST_DIR}/element.hpp" "${CMAKE_CURRENT_LIST_DIR}/math.hpp")
set(shipped_loops "${CMAKE_CURRENT_LIST_DIR}/shipped.inc")
set(common_dir "${CMAKE_CURRENT_SOURCE_DIR}/common")
set(rows "${common_dir}/device/shape.hpp" "${common_dir}/device/rows.hpp")
set(rows_and_clauses ${rows} "${common_dir}/loops/clauses.hpp")
file(GLOB interface_headers "${PROJECT_SOURCE_DIR}/include/vbench/*")

# vbench_shipped_loops(NAME PACKAGE COMPILER FLAGS SUFFIX [WITH_OPS] FILE...) builds loops/NAME.so, as the
# target vbench_loops_NAME, from the kernels in the last FILE.
function(vbench_shipped_loops name package compiler flags suffix)
  cmake_parse_arguments(arg WITH_OPS "" "" ${ARGN})
  set(files ${arg_UNPARSED_ARGUMENTS})
  list(GET files -1 kernels)
  set(text "#include \"${kernels}\"\n#include \"loops/shipped.inc\"\n")
  if(arg_WITH_OPS)
    string(APPEND text "#include \"device/op_loops.hpp\"\n")
    list(APPEND files "${common_dir}/device/op_loops.hpp" "${common_dir}/cpu/plain_op.hpp" ${interface_headers})
  endif()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/shipped-${name}${suffix}")
  file(CONFIGURE OUTPUT "${source}" CONTENT "${text}")
  separate_arguments(flags UNIX_COMMAND "${flags}")
  add_custom_command(OUTPUT "${loops_dir}/${name}.so"
    COMMAND "${compiler}" "${source}" -o "${loops_dir}/${name}.so" "-I${common_dir}"
      "-I${PROJECT_SOURCE_DIR}/include" ${flags}
    DEPENDS ${loop_terms} "${shipped_loops}" ${files}
    COMMENT "Compiling the loops of ${name}" VERBATIM)
  add_custom_target(vbench_loops_${name} DEPENDS "${loops_dir}/${name}.so")
  install(PROGRAMS "${loops_dir}/${name}.so" DESTINATION ${VBENCH_PLUGIN_DIR}/loops COMPONENT ${package} OPTIONAL)
endfunction()

# vbench_module_kernels(NAME COMPILER FLAGS SUFFIX FILE... [TARGET T]) is for a backend on the device
# engine. It builds the ops and shipped loops, and gives the target what device/module_recipe.hpp needs.
function(vbench_module_kernels name compiler flags suffix)
  cmake_parse_arguments(arg "" TARGET "" ${ARGN})
  if(NOT arg_TARGET)
    set(arg_TARGET vbench_${name})
  endif()
  set(files "${common_dir}/device/shape.hpp" "${common_dir}/device/call.hpp" ${arg_UNPARSED_ARGUMENTS})
  list(REMOVE_DUPLICATES files)
  vbench_shipped_loops(${name} ${name} "${compiler}" "${flags}" ${suffix} WITH_OPS ${files})
  add_dependencies(${arg_TARGET} vbench_loops_${name})
  vbench_embed(${arg_TARGET} module_kernels ${files})
  target_compile_definitions(${arg_TARGET} PRIVATE "VBENCH_MODULE_NAME=\"${name}\""
    "VBENCH_MODULE_COMPILER=\"${compiler}\"" "VBENCH_MODULE_FLAGS=\"${flags}\"" "VBENCH_MODULE_SUFFIX=\"${suffix}\"")
endfunction()

# GCC's own default, sm_35, is rejected by the ptxas of new CUDA toolkits.
set(gcc_offload_choices sm_70 sm_75 sm_80)
list(TRANSFORM gcc_offload_choices REPLACE "(.+)"
  "-foffload=nvptx-none -foffload-options=nvptx-none=-misa=\\1 -fcf-protection=none -fno-stack-protector")

file(MAKE_DIRECTORY "${loops_dir}")
