find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_program(VBENCH_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with pytest and jsonschema")

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_include_directories(unit_tests PRIVATE ../backends/common)
target_compile_options(unit_tests PRIVATE -O0)
target_link_libraries(unit_tests PRIVATE vbench_core GTest::gtest_main GTest::gmock rapidcheck)
add_test(NAME unit COMMAND unit_tests)
set_tests_properties(unit PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=200")

function(add_test_plugin name source)
  vbench_add_backend(${name} ${source})
  target_link_libraries(vbench_${name} PRIVATE vbench_options ${ARGN})
  set_target_properties(vbench_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/plugins")
endfunction()

add_test_plugin(faulty plugins/faulty.cpp)
add_test_plugin(clocks plugins/clocks.cpp Threads::Threads)
add_test_plugin(newer plugins/newer.cpp)
add_test_plugin(stray plugins/stray.cpp)
add_test_plugin(unrolled plugins/unrolled.cpp)
add_test_plugin(paced plugins/paced.cpp)
add_test_plugin(paced-slower plugins/paced.cpp)
target_compile_definitions(vbench_paced PRIVATE SLOWDOWN=1 PLUGIN_NAME="paced")
target_compile_definitions(vbench_paced-slower PRIVATE SLOWDOWN=1.1 PLUGIN_NAME="paced-slower")
foreach(pace 1 2)
  add_test_plugin(calibrating-${pace} plugins/calibrating.cpp)
  target_compile_definitions(vbench_calibrating-${pace} PRIVATE OWN_PACE=${pace})
endforeach()
if(TARGET vbench_serial)
  add_test_plugin(faulty-loops plugins/faulty_loops.cpp vbench_one_thread)
endif()
if(TARGET vbench_mpi)
  add_test_plugin(faulty-ranks plugins/faulty_ranks.cpp vbench_ranks vbench_one_thread)
  add_test_plugin(remote-ranks plugins/remote_ranks.cpp vbench_ranks)
endif()

# Built against a release's own headers alone, as that release's users built theirs.
foreach(version 1 2)
  add_library(frozen_${version} MODULE frozen/${version}/plugin.cpp)
  target_include_directories(frozen_${version} SYSTEM PRIVATE frozen/${version}/include)
  set_target_properties(frozen_${version} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/plugins")
endforeach()

# The same sources, merely recompiled.
add_test_plugin(recompiled frozen/1/plugin.cpp)
add_test_plugin(recompiled-2 frozen/2/plugin.cpp)
add_dependencies(unit_tests frozen_1 vbench_recompiled)
target_compile_definitions(unit_tests PRIVATE
  FROZEN_PLUGIN="$<TARGET_FILE:frozen_1>" RECOMPILED_PLUGIN="$<TARGET_FILE:vbench_recompiled>")

if(TARGET vbench_cuda_host)
  add_subdirectory(doubles)
endif()
if(TARGET vbench_opencl)
  find_package(OpenCL REQUIRED)
  add_library(fake_opencl MODULE doubles/opencl.cpp)
  target_link_libraries(fake_opencl PRIVATE vbench_options -Wl,--no-as-needed OpenCL::OpenCL ${CMAKE_DL_LIBS})
endif()

# A file with nothing but skipped tests exits with 77. A test that needs more than this machine has
# stands in a file of its own, so that CTest shows it as skipped.
file(GLOB suites CONFIGURE_DEPENDS e2e/test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REPLACE test_ "" name ${name})
  add_test(NAME ${name} COMMAND "${VBENCH_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider "${suite}")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "VBENCH_BUILD=${PROJECT_BINARY_DIR}" SKIP_RETURN_CODE 77 TIMEOUT 1800)
endforeach()
# Two clusters at once could pick the same ports.
set_tests_properties(slurm slurm_manual slurm_site PROPERTIES RESOURCE_LOCK slurm)
