# vbench_add_backend(NAME SOURCE...) builds libvbench_NAME.so, as the target vbench_NAME.
function(vbench_add_backend name)
  add_library(vbench_${name} MODULE ${ARGN})
  target_link_libraries(vbench_${name} PRIVATE vbench::interface)
  set_target_properties(vbench_${name} PROPERTIES
    PREFIX lib CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()
