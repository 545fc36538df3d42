# Enables CUDA where a toolkit that compiles C++20 is found, and otherwise sets VBENCH_NO_CUDA.
include(CheckLanguage)
set(VBENCH_NO_CUDA "no CUDA compiler was found (put nvcc on the PATH, and configure afresh)")
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE) # so that the next configure looks again
  return()
endif()

execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --version OUTPUT_VARIABLE banner)
if(banner MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 LESS 12)
  set(VBENCH_NO_CUDA "CUDA ${CMAKE_MATCH_1} lacks C++20 (install CUDA 12 or later)")
  return()
endif()

# Machine code for each major architecture of the toolkit, and PTX for later ones.
if(NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "CUDA architectures")
endif()
enable_language(CUDA)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # CMake knows this from 3.25.2 on
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
string(APPEND CMAKE_CUDA_FLAGS " -Xfatbin=-compress-all")
find_package(CUDAToolkit REQUIRED)
