find_package(CLI11 REQUIRED)
find_package(Freetype 2.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(MPG123 REQUIRED IMPORTED_TARGET libmpg123)
pkg_check_modules(OGG REQUIRED IMPORTED_TARGET ogg)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(UCHARDET REQUIRED IMPORTED_TARGET uchardet)
pkg_check_modules(SOXR REQUIRED IMPORTED_TARGET GLOBAL soxr)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|engine_main|engine_fmt|pulse_speaker|miniaudio_speaker)\\.cpp$")
add_library(ks_app STATIC ${sources})
target_link_libraries(ks_app PUBLIC ks_gpu ks_ui PkgConfig::SNDFILE
  PRIVATE ks_fonts Qt6::Network CLI11::CLI11 Freetype::Freetype PkgConfig::MPG123 PkgConfig::OGG PkgConfig::SOXR PkgConfig::UCHARDET
    PkgConfig::LIBZIP ZLIB::ZLIB)
target_compile_definitions(ks_app PUBLIC KS_VERSION="${PROJECT_VERSION}")
ks_share_headers(ks_app <QApplication> <QJsonObject> <QMainWindow> <QThread> <fmt/format.h> <stop_token>)
set_source_files_properties(storage/zip.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # it sets ZLIB_CONST

# A file of its own, so that a test can put another speaker in its place.
if(LINUX)
  pkg_check_modules(PULSE REQUIRED IMPORTED_TARGET libpulse)
  set(speaker filter/playback/pulse_speaker.cpp)
  target_link_libraries(ks_app PRIVATE PkgConfig::PULSE)
else()
  find_file(KERNELSCOPE_MINIAUDIO miniaudio.h REQUIRED)
  cmake_path(GET KERNELSCOPE_MINIAUDIO PARENT_PATH miniaudio_folder)
  file(CONFIGURE OUTPUT miniaudio.c CONTENT "#define MINIAUDIO_IMPLEMENTATION\n#include <miniaudio.h>\n")
  add_library(miniaudio STATIC ${CMAKE_CURRENT_BINARY_DIR}/miniaudio.c)
  target_include_directories(miniaudio SYSTEM PUBLIC ${miniaudio_folder})
  target_compile_definitions(miniaudio PUBLIC MA_ENABLE_ONLY_SPECIFIC_BACKENDS MA_ENABLE_WASAPI
    MA_NO_DECODING MA_NO_ENCODING MA_NO_GENERATION MA_NO_ENGINE MA_NO_NODE_GRAPH MA_NO_RESOURCE_MANAGER)
  set(speaker filter/playback/miniaudio_speaker.cpp)
  target_link_libraries(ks_app PRIVATE miniaudio)
endif()
target_sources(ks_app PRIVATE ${speaker})
set_source_files_properties(${speaker} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB lessons CONFIGURE_DEPENDS ${resources}/lessons/*.lesson)
file(GLOB recordings CONFIGURE_DEPENDS ${resources}/recordings/*.ksrec)
qt_add_resources(ks_app lessons PREFIX / BASE ${resources} FILES ${lessons} ${recordings} OPTIONS --no-compress)
file(GLOB cuda CONFIGURE_DEPENDS ${resources}/cuda/*)
qt_add_resources(ks_app cuda PREFIX / BASE ${resources} FILES ${cuda})
qt_add_resources(ks_app handout PREFIX / BASE ${resources}
  FILES ${resources}/handout/handout.css ${resources}/handout/handout.js)
qt_add_resources(ks_app ssh PREFIX / BASE ${resources} FILES ${resources}/ssh/login.sh)

add_executable(kernelscope main.cpp)
target_link_libraries(kernelscope PRIVATE ks_app)
add_dependencies(kernelscope kernelscope-engine)
set_target_properties(kernelscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(KERNELSCOPE_CONDA)
  target_compile_definitions(kernelscope PRIVATE KS_ENVIRONMENT="${KERNELSCOPE_CONDA}")
endif()

if(WIN32)
  # A program has a console or has none, so there are two. A shell takes the .com, and a double click the .exe.
  add_executable(kernelscope-window main.cpp)
  target_link_libraries(kernelscope-window PRIVATE ks_app -mwindows)
  set_target_properties(kernelscope-window PROPERTIES OUTPUT_NAME kernelscope RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set_target_properties(kernelscope PROPERTIES SUFFIX .com)
endif()

# The program as it is packed. It leaves cards to the engine, since GPL code may not be passed on with NVIDIA's.
add_executable(kernelscope-without-cuda EXCLUDE_FROM_ALL main.cpp $<TARGET_OBJECTS:ks_gpu_without_cuda>)
target_link_libraries(kernelscope-without-cuda PRIVATE ks_app)
