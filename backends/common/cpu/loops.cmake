# How the CPU backends compile a loop: with the compiler that built them.
set(loop_flags "-std=c++20 -O3 -shared -fPIC -fvisibility=hidden -ffp-contract=fast -Wno-unknown-pragmas")

set(cpu "${CMAKE_CURRENT_LIST_DIR}")
set(tuned_loop "${cpu}/operands.hpp" "${cpu}/walk.inc" "${cpu}/plain_loop.hpp" "${cpu}/tuned_loop.hpp")
set(textbook_loop "${cpu}/operands.hpp" "${cpu}/threads.hpp" "${cpu}/textbook_loop.hpp")
vbench_embed(vbench_simd tuned_loop ${tuned_loop})
vbench_embed(vbench_simd textbook_loop ${textbook_loop})

set(table "")
foreach(name IN LISTS instruction_sets)
  string(APPEND table "{\"${name}\", \"${flags_of_${name}}\"},")
  vbench_shipped_loops(tuned-${name} core "${CMAKE_CXX_COMPILER}" "${loop_flags} ${flags_of_${name}}" .cpp ${tuned_loop})
  add_dependencies(vbench_one_thread vbench_loops_tuned-${name})
endforeach()
vbench_shipped_loops(textbook core "${CMAKE_CXX_COMPILER}" "${loop_flags}" .cpp ${textbook_loop})
add_dependencies(vbench_one_thread vbench_loops_textbook)
if(TARGET vbench_threads)
  vbench_shipped_loops(textbook-threads core "${CMAKE_CXX_COMPILER}" "${loop_flags} ${OpenMP_CXX_FLAGS}" .cpp ${textbook_loop})
  add_dependencies(vbench_threads vbench_loops_textbook-threads vbench_one_thread)
endif()
set_property(SOURCE "${cpu}/loop_kernels.cpp" PROPERTY COMPILE_DEFINITIONS
  "VBENCH_CXX=\"${CMAKE_CXX_COMPILER}\"" "VBENCH_LOOP_FLAGS=\"${loop_flags}\""
  "VBENCH_OPENMP_FLAGS=\"${OpenMP_CXX_FLAGS}\"" "VBENCH_INSTRUCTION_SETS=${table}")
