# Makes ks_windows: what every program for Windows links. gpu/platform/windows.cpp counts on its manifest.
if(NOT WIN32)
  return()
endif()
enable_language(RC)
find_program(KERNELSCOPE_RSVG_CONVERT rsvg-convert REQUIRED)
find_program(KERNELSCOPE_ICOTOOL icotool REQUIRED)

set(drawing ${PROJECT_SOURCE_DIR}/resources/icons/kernelscope.svg)
set(icon ${PROJECT_BINARY_DIR}/kernelscope.ico)
set(manifest ${PROJECT_SOURCE_DIR}/resources/windows/kernelscope.manifest)
foreach(size 16 24 32 48 64 256)
  list(APPEND drawings COMMAND ${KERNELSCOPE_RSVG_CONVERT} -w ${size} -h ${size} -o icon-${size}.png ${drawing})
  list(APPEND pictures icon-${size}.png)
endforeach()
add_custom_command(OUTPUT ${icon} ${drawings} COMMAND ${KERNELSCOPE_ICOTOOL} -c -o ${icon} ${pictures} DEPENDS ${drawing})
configure_file(resources/windows/kernelscope.rc.in kernelscope.rc @ONLY)
set_source_files_properties(${PROJECT_BINARY_DIR}/kernelscope.rc PROPERTIES OBJECT_DEPENDS "${icon};${manifest}")
add_library(ks_windows_resources OBJECT ${PROJECT_BINARY_DIR}/kernelscope.rc ${icon})

add_library(ks_windows INTERFACE)
target_link_libraries(ks_windows INTERFACE $<TARGET_OBJECTS:ks_windows_resources> winmm ntdll)
target_link_options(ks_windows INTERFACE LINKER:--stack,8388608)  # as much as a thread has on Linux

# All libraries are static, and so are Qt's plugins, which Debian's Qt leaves out unless it is asked.
set(PKG_CONFIG_ARGN --static)
set(QT_SKIP_AUTO_PLUGIN_INCLUSION OFF)
