vbench_require(vbench_cuda_host "${VBENCH_NO_CUDA}")
find_path(THRUST_INCLUDE_DIR thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl)
if(NOT THRUST_INCLUDE_DIR)
  vbench_leave_out("this CUDA toolkit has no Thrust (install its cccl package)")
endif()
vbench_builtin(thrust cuda SOURCES thrust.cpp job.cu loop_job.cpp LIBRARIES vbench_cuda_host CUDA::cudart_static)
# Or Thrust builds every kernel twice, for 32-bit and for 64-bit indices.
target_compile_definitions(vbench_thrust PRIVATE THRUST_FORCE_64_BIT_OFFSET_TYPE)

set(flags "-std=c++20 -O2 -shared -Xcompiler=-fPIC,-fvisibility=hidden -Xlinker=--exclude-libs,ALL \
-Wno-deprecated-gpu-targets -DTHRUST_FORCE_64_BIT_OFFSET_TYPE")
if(CMAKE_CUDA_HOST_COMPILER)
  string(APPEND flags " -ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()
target_compile_definitions(vbench_thrust PRIVATE "VBENCH_NVCC=\"${CMAKE_CUDA_COMPILER}\"" "VBENCH_THRUST_FLAGS=\"${flags}\"")
vbench_embed(vbench_thrust thrust_loop "${CMAKE_CURRENT_SOURCE_DIR}/loop_call.hpp"
  "${CMAKE_CURRENT_SOURCE_DIR}/loop_algorithms.cuh")

# A target of CMake's own, which knows the flags for the architectures.
add_library(vbench_loops_thrust MODULE shipped.cu)
target_link_libraries(vbench_loops_thrust PRIVATE vbench_host CUDA::cudart_static)
target_link_options(vbench_loops_thrust PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(vbench_loops_thrust PRIVATE THRUST_FORCE_64_BIT_OFFSET_TYPE)
set_target_properties(vbench_loops_thrust PROPERTIES PREFIX "" OUTPUT_NAME thrust LIBRARY_OUTPUT_DIRECTORY "${loops_dir}")
install(TARGETS vbench_loops_thrust DESTINATION ${VBENCH_PLUGIN_DIR}/loops COMPONENT cuda OPTIONAL)
add_dependencies(vbench_thrust vbench_loops_thrust)
