# The typeface is embedded, so that text also renders on servers that have no fonts. It is the system's, or else fetched.
foreach(weight Regular SemiBold)
  find_file(KERNELSCOPE_INTER_${weight} NAMES Inter-${weight}.otf Inter-${weight}.ttf
    PATHS /usr/share/fonts /usr/local/share/fonts $ENV{HOME}/.local/share/fonts $ENV{HOME}/Library/Fonts
    PATH_SUFFIXES opentype/inter truetype/inter inter rsms-inter-fonts
    DOC "Inter ${weight}; on Debian and Ubuntu it is in fonts-inter")
endforeach()
set(regular ${KERNELSCOPE_INTER_Regular})
set(semibold ${KERNELSCOPE_INTER_SemiBold})

if(NOT regular OR NOT semibold)
  include(${PROJECT_SOURCE_DIR}/cmake/Fetch.cmake)
  ks_fetch(inter f/fonts-inter/fonts-inter_4.1+ds-1_all.deb
    a4dbb3dc2f8b012a881cd2be5b39e14b779a69dc9c1688eb15a8ea13f33fcb96)
  set(share ${CMAKE_CURRENT_BINARY_DIR}/inter/usr/share)
  set(regular ${share}/fonts/opentype/inter/Inter-Regular.otf)
  set(semibold ${share}/fonts/opentype/inter/Inter-SemiBold.otf)
  if(NOT EXISTS ${semibold})
    file(ARCHIVE_EXTRACT INPUT ${inter_SOURCE_DIR}/data.tar.xz DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/inter)
  endif()
  ks_keep_licence(inter ${share}/doc/fonts-inter/copyright)
endif()

set_source_files_properties(${regular} PROPERTIES QT_RESOURCE_ALIAS Inter-Regular)
set_source_files_properties(${semibold} PROPERTIES QT_RESOURCE_ALIAS Inter-SemiBold)
add_library(ks_fonts STATIC)
target_link_libraries(ks_fonts PRIVATE Qt6::Core)
qt_add_resources(ks_fonts fonts PREFIX /fonts FILES ${regular} ${semibold})
