# The plugin has no directive. They are in modules, which a compiler of their own choosing builds.
include(compiler.cmake)
if(NOT compiler)
  vbench_leave_out("no compiler could link OpenMP's target directives (install g++, or set VBENCH_OPENMP_TARGET_COMPILER)")
endif()
message(STATUS "OpenMP target: ${compiler} ${flags}")
vbench_builtin(openmp-target openmp-target SOURCES openmp_target.cpp kernel.cpp offload_library.cpp
  LIBRARIES vbench_device)
set(VBENCH_OPENMP_TARGET_CHOICE "${compiler} ${flags}" CACHE INTERNAL "")

set(flags "-std=c++20 -O3 -shared -fPIC -fvisibility=hidden -fno-math-errno ${flags}")
set(kernels "${common_dir}/device/call.hpp" ${rows_and_clauses} "${CMAKE_CURRENT_SOURCE_DIR}/lanes.hpp"
  "${CMAKE_CURRENT_SOURCE_DIR}/lone_warps.hpp" "${CMAKE_CURRENT_SOURCE_DIR}/regions.hpp")
vbench_module_kernels(openmp-target "${compiler}" "${flags}" .cpp ${kernels})
vbench_shipped_loops(openmp-target-plain openmp-target "${compiler}" "${flags} -DVBENCH_PLAIN_REGIONS_ALONE" .cpp
  WITH_OPS ${kernels})
add_dependencies(vbench_openmp-target vbench_loops_openmp-target-plain)

set(library "${loops_dir}/openmp-target-runtime.so")
separate_arguments(flags UNIX_COMMAND "${flags}")
add_custom_command(OUTPUT "${library}"
  COMMAND "${compiler}" "${CMAKE_CURRENT_SOURCE_DIR}/offload.cpp" -o "${library}" ${flags}
  DEPENDS offload.cpp offload.hpp
  COMMENT "Compiling the calls of OpenMP's runtime" VERBATIM)
target_sources(vbench_openmp-target PRIVATE "${library}")
install(PROGRAMS "${library}" DESTINATION ${VBENCH_PLUGIN_DIR}/loops COMPONENT openmp-target OPTIONAL)
