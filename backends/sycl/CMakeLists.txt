# The plugin and its modules are built by the SYCL compiler.
find_program(VBENCH_SYCL_COMPILER icpx DOC "DPC++: icpx, or a clang++ that has -fsycl")
set(VBENCH_SYCL_FLAGS "" CACHE STRING "More flags for it, such as -fsycl-targets")
if(NOT VBENCH_SYCL_COMPILER)
  vbench_leave_out("no SYCL compiler was found (put DPC++'s icpx on the PATH, from oneAPI or \
conda-forge's dpcpp_impl_linux-64, and run `cmake build`)")
endif()
set(compiler "${VBENCH_SYCL_COMPILER}")
file(REAL_PATH "${compiler}" libraries)
cmake_path(SET libraries NORMALIZE "${libraries}/../../lib")

# DPC++ relaxes math and takes indices to be ints, unless it is told otherwise. A program for each
# kernel spares a case the compiling of the others, and keeps f64 from devices that lack it.
set(flags "-std=c++20 -O3 -shared -fPIC -fvisibility=hidden -fsycl -ffp-model=precise -ffp-contract=fast \
-Wno-overriding-option -fno-sycl-id-queries-fit-in-int -fsycl-device-code-split=per_kernel \
'-Wl,-rpath,${libraries}' ${VBENCH_SYCL_FLAGS}")
set(preload "")
if(EXISTS "${libraries}/../conda-meta" AND NOT CMAKE_CXX_COMPILER MATCHES conda)
  string(APPEND flags " --gcc-toolchain=/usr --sysroot=/") # the headers that the rest is built with
  set(preload "${libraries}/libstdc++.so.6") # conda's CPU device needs one that is newer than the system's
endif()

add_library(vbench_sycl_recipe STATIC recipe.cpp)
target_link_libraries(vbench_sycl_recipe PRIVATE vbench_device)
vbench_module_kernels(sycl "${compiler}" "${flags}" .cpp ${rows} "${CMAKE_CURRENT_SOURCE_DIR}/kernels.hpp"
  TARGET vbench_sycl_recipe)

set(plugin "${plugin_dir}/libvbench_sycl.so")
set(libraries vbench_sycl_recipe vbench_device vbench_nvidia vbench_loops)
list(TRANSFORM libraries REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
file(GLOB headers "${common_dir}/device/*.hpp" "${common_dir}/nvidia/*.hpp")
separate_arguments(flags UNIX_COMMAND "${flags}")
add_custom_command(OUTPUT "${plugin}"
  COMMAND "${compiler}" "${CMAKE_CURRENT_SOURCE_DIR}/sycl.cpp" -o "${plugin}" ${flags} ${VBENCH_WARNINGS}
    "-DVBENCH_PRELOAD=\"${preload}\"" -Wno-unknown-warning-option
    "-I${PROJECT_SOURCE_DIR}/include" "-I${common_dir}" ${archives} -ldl -lpthread
  DEPENDS sycl.cpp recipe.hpp ${headers} ${interface_headers} ${libraries}
  COMMENT "Building the SYCL plugin" VERBATIM)
add_custom_target(vbench_sycl ALL DEPENDS "${plugin}")
add_dependencies(vbench_sycl vbench_loops_sycl)
install(PROGRAMS "${plugin}" DESTINATION ${VBENCH_PLUGIN_DIR} COMPONENT sycl OPTIONAL)
vbench_provides(sycl)
