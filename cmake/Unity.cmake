# Most of the time for a Qt source goes into its headers, so a folder's sources are compiled together.
option(KERNELSCOPE_UNITY "Compile each folder of ui/ and app/ as one unit: a quick first build, but slower edits" ON)

# The headers are precompiled when the sources are compiled one by one.
function(ks_share_headers target)
  if(NOT KERNELSCOPE_UNITY)
    target_precompile_headers(${target} PRIVATE ${ARGN})
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes each source of the unit for a header, whose classes may not use unnamed namespaces.
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
