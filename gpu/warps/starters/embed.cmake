# Writes the source file that holds the starters, the exercises and their PTX, and names it in `starter_files`.
function(ks_embedded_rows result pattern)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${pattern})
  set(rows "")
  foreach(source_file IN LISTS files)
    cmake_path(GET source_file STEM name)
    cmake_path(REPLACE_EXTENSION source_file ptx OUTPUT_VARIABLE ptx_file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source_file} ${ptx_file})
    file(READ ${source_file} source)
    file(READ ${ptx_file} ptx)
    string(REGEX MATCH "Compiled by (clang [0-9.]+)" compiled "${ptx}")
    string(APPEND rows "{\"${name}\", R\"file(${source})file\", R\"file(${ptx})file\", \"${CMAKE_MATCH_1}\"},\n")
  endforeach()
  set(${result} "${rows}" PARENT_SCOPE)
endfunction()

ks_embedded_rows(starter_rows ${CMAKE_CURRENT_LIST_DIR}/*.cu)
ks_embedded_rows(exercise_rows ${CMAKE_CURRENT_LIST_DIR}/../exercises/*.exercise)

set(starter_files ${CMAKE_CURRENT_BINARY_DIR}/starter_files.cpp)
file(CONFIGURE OUTPUT ${starter_files} @ONLY CONTENT [[
#include "gpu/warps/starter_files.h"

std::span<const ks::warps::EmbeddedFile> ks::warps::starterFiles() {
  static constexpr EmbeddedFile kFiles[] = {@starter_rows@};
  return kFiles;
}

std::span<const ks::warps::EmbeddedFile> ks::warps::exerciseFiles() {
  static constexpr EmbeddedFile kFiles[] = {@exercise_rows@};
  return kFiles;
}
]])
