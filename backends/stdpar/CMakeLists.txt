find_package(TBB 2021 CONFIG QUIET)
vbench_require(TBB::tbb "oneTBB was not found (install libtbb-dev)")
vbench_builtin(stdpar stdpar SOURCES stdpar.cpp LIBRARIES vbench_device TBB::tbb)

set(flags "-std=c++20 -O3 -shared -fPIC -fvisibility=hidden -ffp-contract=fast -fopenmp-simd -fno-math-errno")
get_target_property(headers TBB::tbb INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(library TBB::tbb LOCATION)
string(APPEND flags " '-I${headers}' '${library}'")
vbench_module_kernels(stdpar "${CMAKE_CXX_COMPILER}" "${flags}" .cpp ${rows} "${CMAKE_CURRENT_SOURCE_DIR}/algorithms.hpp")
