# The font is embedded from the system's package, so that text also renders on servers that have no fonts.
foreach(weight Regular SemiBold)
  find_file(KERNELSCOPE_INTER_${weight} NAMES Inter-${weight}.otf Inter-${weight}.ttf REQUIRED
    PATHS /usr/share/fonts /usr/local/share/fonts $ENV{HOME}/.local/share/fonts $ENV{HOME}/Library/Fonts
    PATH_SUFFIXES opentype/inter truetype/inter inter rsms-inter-fonts
    DOC "Inter ${weight}; on Debian and Ubuntu it is in fonts-inter")
  set_source_files_properties(${KERNELSCOPE_INTER_${weight}} PROPERTIES QT_RESOURCE_ALIAS Inter-${weight})
  list(APPEND fonts ${KERNELSCOPE_INTER_${weight}})
endforeach()
add_library(ks_fonts STATIC)
target_link_libraries(ks_fonts PRIVATE Qt6::Core)
qt_add_resources(ks_fonts fonts PREFIX /fonts FILES ${fonts})
