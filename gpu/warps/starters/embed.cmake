# Writes the source file that holds the starters and their PTX, and names it in `starter_files`.
file(GLOB starters CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cu)
set(rows "")
foreach(source_file IN LISTS starters)
  cmake_path(GET source_file STEM name)
  set(ptx_file ${CMAKE_CURRENT_LIST_DIR}/${name}.ptx)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source_file} ${ptx_file})
  file(READ ${source_file} source)
  file(READ ${ptx_file} ptx)
  string(REGEX MATCH "Compiled by (clang [0-9.]+)" compiled "${ptx}")
  string(APPEND rows "{\"${name}\", R\"file(${source})file\", R\"file(${ptx})file\", \"${CMAKE_MATCH_1}\"},\n")
endforeach()

set(starter_files ${CMAKE_CURRENT_BINARY_DIR}/starter_files.cpp)
file(CONFIGURE OUTPUT ${starter_files} @ONLY CONTENT [[
#include "gpu/warps/starter_files.h"

std::span<const ks::warps::StarterFile> ks::warps::starterFiles() {
  static constexpr StarterFile kFiles[] = {@rows@};
  return kFiles;
}
]])
