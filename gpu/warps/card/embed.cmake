# Writes the source file that holds the card's maths and the starters' times, and names it in `card_files`.
set(maths_file ${CMAKE_CURRENT_LIST_DIR}/maths.ptx)
set(times_file ${CMAKE_CURRENT_LIST_DIR}/starter_times.tsv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${maths_file} ${times_file})
file(READ ${maths_file} maths)
file(READ ${times_file} times)

set(card_files ${CMAKE_CURRENT_BINARY_DIR}/card_files.cpp)
file(CONFIGURE OUTPUT ${card_files} @ONLY CONTENT [[
#include "gpu/warps/card/files.h"

#pragma GCC diagnostic ignored "-Woverlength-strings"
const std::string_view ks::warps::kMathsPtx = R"file(@maths@)file";
const std::string_view ks::warps::kStarterTimes = R"file(@times@)file";
]])
