# The build tree has the shape of the installed one, so the executable finds its files in both by
# the same relative paths.
set(VBENCH_PLUGIN_DIR lib/vbench)
set(VBENCH_DATA_DIR share/vbench)

# Libraries from a module or a conda environment are found without LD_LIBRARY_PATH, and so are any
# that are put into the tree's own lib/.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib" "$ORIGIN/..")

file(GLOB data_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/share"
  share/presets/*.toml share/models/*.toml share/models/*/*.in share/*.schema.json)
foreach(file IN LISTS data_files)
  configure_file("share/${file}" "${VBENCH_DATA_DIR}/${file}" COPYONLY)
endforeach()
