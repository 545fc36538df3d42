# Sets `compiler` and `flags` to the first choice that links a target region: Clang's offload, GCC's,
# and then the host alone.
set(VBENCH_OPENMP_TARGET_COMPILER "" CACHE STRING "clang++ or g++; by default a Clang that can offload, or else GCC")
set(VBENCH_OPENMP_TARGET_FLAGS "" CACHE STRING "Offload flags, in place of those that configure finds")
set(compiler "")

function(try_offload program choice)
  if(compiler OR NOT program)
    return()
  endif()
  separate_arguments(words UNIX_COMMAND "${choice}")
  execute_process(COMMAND "${program}" "${CMAKE_CURRENT_SOURCE_DIR}/offload.cpp" -std=c++20 -O1 -fPIC -shared
      ${words} -o "${CMAKE_CURRENT_BINARY_DIR}/probe.so"
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(NOT failed)
    # With CUDA 13's tools, which it may take from the PATH, Clang's code builds and then runs on the host.
    file(STRINGS "${CMAKE_CURRENT_BINARY_DIR}/probe.so" failed REGEX "Cuda compilation tools, release 1[3-9]")
  endif()
  if(NOT failed)
    set(compiler "${program}" PARENT_SCOPE)
    set(flags "${choice}" PARENT_SCOPE)
  endif()
endfunction()

if(VBENCH_OPENMP_TARGET_COMPILER)
  find_program(named_compiler "${VBENCH_OPENMP_TARGET_COMPILER}" NO_CACHE)
  execute_process(COMMAND "${named_compiler}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(banner MATCHES clang)
    set(clang "${named_compiler}")
  else()
    set(gcc "${named_compiler}")
  endif()
else()
  find_program(clang NAMES amdclang++ clang++-21 clang++-20 clang++-19 clang++ NO_CACHE)
  find_program(gcc g++ NO_CACHE)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set(gcc "${CMAKE_CXX_COMPILER}")
  endif()
endif()

if(VBENCH_OPENMP_TARGET_FLAGS)
  try_offload("${clang}" "${VBENCH_OPENMP_TARGET_FLAGS}")
  try_offload("${gcc}" "${VBENCH_OPENMP_TARGET_FLAGS}")
  return()
endif()

if(clang)
  file(REAL_PATH "${clang}" libraries)
  cmake_path(SET libraries NORMALIZE "${libraries}/../../lib")
  set(with_clang "-fopenmp -Wno-pass-failed '-L${libraries}' '-Wl,-rpath,${libraries}'")
  # Otherwise Clang moves a thread's variables to the device's heap, in case other threads read them,
  # and a large grid exhausts that.
  set(for_gpus "${with_clang} -fopenmp-cuda-mode -fopenmp-assume-no-thread-state \
-fopenmp-assume-no-nested-parallelism")
  if(CUDAToolkit_VERSION_MAJOR EQUAL 12)
    string(REGEX MATCHALL "[0-9]+" architectures "${CMAKE_CUDA_ARCHITECTURES}")
    if(NOT architectures)
      set(architectures 80 90)
    endif()
    list(JOIN architectures ",sm_" architectures)
    file(REAL_PATH "${CMAKE_CUDA_COMPILER}" toolkit)
    cmake_path(SET toolkit NORMALIZE "${toolkit}/../..")
    try_offload("${clang}" "${for_gpus} --offload-arch=sm_${architectures} '--cuda-path=${toolkit}' \
'--libomptarget-nvptx-bc-path=${libraries}' -Wno-unknown-cuda-version")
  elseif(EXISTS /dev/kfd)
    try_offload("${clang}" "${for_gpus} --offload-arch=native")
  endif()
endif()
# A lane's stack has 128 bytes by default, which is too few for a sine or for many totals.
foreach(choice IN LISTS gcc_offload_choices)
  try_offload("${gcc}" "-fopenmp ${choice} -Wl,-z,notext -foffload-options=-lm \
-foffload-options=-latomic -foffload-options=-msoft-stack-reserve-local=640 -DVBENCH_THREADS_ARE_WARPS")
endforeach()
try_offload("${gcc}" "-fopenmp -foffload=disable")
try_offload("${clang}" "${with_clang}")
