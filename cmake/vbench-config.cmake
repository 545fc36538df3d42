# find_package(vbench) gives the target vbench::interface and the function vbench_add_backend.
include("${CMAKE_CURRENT_LIST_DIR}/vbench_targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/vbench_add_backend.cmake")
