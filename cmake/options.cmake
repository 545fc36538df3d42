# Compiler options of vbench's own targets.
add_library(vbench_options INTERFACE)
set(VBENCH_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor)
if(VBENCH_WERROR)
  list(APPEND VBENCH_WARNINGS -Werror)
  target_compile_options(vbench_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Werror>")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND VBENCH_WARNINGS -Wno-restrict) # GCC bug 105329: a false alarm on "text" + std::string
endif()
target_compile_options(vbench_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${VBENCH_WARNINGS}>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")

if(VBENCH_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(vbench_options INTERFACE ${sanitizers} -D_GLIBCXX_ASSERTIONS)
  target_link_options(vbench_options INTERFACE ${sanitizers})
endif()
if(VBENCH_FUZZ)
  target_compile_options(vbench_options INTERFACE -fsanitize=fuzzer-no-link)
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" VBENCH_BUILD_FLAGS)
string(REGEX REPLACE "[\"\\;]" "" VBENCH_BUILD_FLAGS "${VBENCH_BUILD_FLAGS}")
