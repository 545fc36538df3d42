# regions.cpp is compiled, and the plugin linked, by a compiler of their own choosing.
set(VBENCH_OPENACC_COMPILER "" CACHE STRING "g++ or nvc++; by default the C++ compiler, if it is GCC")
set(VBENCH_OPENACC_FLAGS "" CACHE STRING "Offload flags, in place of those that configure finds")
set(compiler "${VBENCH_OPENACC_COMPILER}")
if(NOT compiler AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|NVHPC")
  set(compiler "${CMAKE_CXX_COMPILER}")
elseif(NOT compiler)
  set(compiler g++)
endif()
execute_process(COMMAND "${compiler}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
string(REGEX MATCH "[^\n]+" banner "${banner}")

if(banner MATCHES "nvc\\+\\+")
  set(offload_choices "-acc=gpu,host")
  set(host_choice "-acc=host")
  set(extra_flags "")
  set(loop_flags "")
  set(fast_math " -Mfprelaxed -gpu=fastmath")
else()
  set(host_choice "-fopenacc -foffload=disable")
  list(TRANSFORM gcc_offload_choices PREPEND "-fopenacc " OUTPUT_VARIABLE offload_choices)
  # Without decompose, a kernels region runs as one sequential gang.
  set(extra_flags --param=openacc-kernels=decompose -fvisibility=hidden -Wl,-z,notext ${VBENCH_WARNINGS})
  set(loop_flags "--param=openacc-kernels=decompose -fvisibility=hidden -Wl,-z,notext -fno-math-errno -foffload-options=-lm")
  set(fast_math " -fassociative-math -freciprocal-math -ffinite-math-only -fno-signed-zeros -fno-trapping-math")
endif()
if(VBENCH_OPENACC_FLAGS)
  set(offload_choices "${VBENCH_OPENACC_FLAGS}")
endif()

foreach(choice IN LISTS offload_choices host_choice)
  separate_arguments(flags UNIX_COMMAND "${choice}")
  execute_process(COMMAND "${compiler}" ${flags} ${extra_flags} -O1 -fPIC -shared
      "${CMAKE_CURRENT_SOURCE_DIR}/probe.cpp" -o "${CMAKE_CURRENT_BINARY_DIR}/probe.so"
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(NOT failed)
    set(chosen "${choice}")
    add_library(vbench_openacc_host STATIC openacc.cpp loop_runner.cpp)
    break()
  endif()
endforeach()
vbench_require(vbench_openacc_host "${compiler} cannot link OpenACC code (set VBENCH_OPENACC_COMPILER)")
target_link_libraries(vbench_openacc_host PRIVATE vbench_nvidia vbench_loops)

if(chosen STREQUAL host_choice)
  set(offload 0)
  message(STATUS "OpenACC: host only, since no offload link worked (install gcc-offload-nvptx)")
else()
  set(offload 1)
  message(STATUS "OpenACC: offload with ${compiler} ${chosen}")
endif()
set(VBENCH_OPENACC_OFFLOADS ${offload} CACHE INTERNAL "")

set(loop_flags "-std=c++20 -O3 -shared -fPIC ${chosen} ${loop_flags}")
set(loop_files ${rows_and_clauses} "${CMAKE_CURRENT_SOURCE_DIR}/loop_call.hpp" "${CMAKE_CURRENT_SOURCE_DIR}/gang_totals.hpp"
  "${CMAKE_CURRENT_SOURCE_DIR}/loop_regions.hpp")
vbench_embed(vbench_openacc_host openacc_loop ${loop_files})
vbench_shipped_loops(openacc openacc "${compiler}" "${loop_flags}" .cpp ${loop_files})
target_compile_definitions(vbench_openacc_host PRIVATE "VBENCH_ACC_PROGRAM=\"${compiler}\""
  "VBENCH_ACC_LOOP_FLAGS=\"${loop_flags}\"" "VBENCH_ACC_FAST_MATH=\"${fast_math}\"")

list(APPEND flags ${extra_flags} -O3 -fPIC)
set(plugin "${plugin_dir}/libvbench_openacc.so")
set(libraries vbench_openacc_host vbench_nvidia vbench_loops)
add_custom_command(OUTPUT regions.o
  COMMAND "${compiler}" ${flags} -std=c++20 "-I${PROJECT_SOURCE_DIR}/include" "-I${common_dir}"
    -DVBENCH_ACC_OFFLOAD=${offload} "-DVBENCH_ACC_COMPILER=\"${banner} ${chosen}\""
    -c "${CMAKE_CURRENT_SOURCE_DIR}/regions.cpp" -o regions.o
  DEPENDS regions.cpp regions.hpp loop_call.hpp gang_totals.hpp ${loop_terms} ${interface_headers}
  COMMENT "Compiling the OpenACC regions" VERBATIM)
add_custom_command(OUTPUT "${plugin}"
  COMMAND "${compiler}" ${flags} -shared regions.o -o "${plugin}" -Wl,--whole-archive
    $<TARGET_FILE:vbench_openacc_host> -Wl,--no-whole-archive $<TARGET_FILE:vbench_nvidia>
    $<TARGET_FILE:vbench_loops> -ldl -lpthread "-Wl,-rpath,$ORIGIN/.."
  DEPENDS regions.o ${libraries}
  COMMENT "Linking the OpenACC plugin" VERBATIM)
add_custom_target(vbench_openacc ALL DEPENDS "${plugin}")
add_dependencies(vbench_openacc vbench_loops_openacc)
install(PROGRAMS "${plugin}" DESTINATION ${VBENCH_PLUGIN_DIR} COMPONENT openacc OPTIONAL)
vbench_provides(openacc)
