find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(SOXR REQUIRED IMPORTED_TARGET soxr)

# Wine shows the file system as this drive.
if(WIN32)
  set(drive Z:)
  add_executable(stand_in windows/stand_in.cpp)
  target_link_libraries(stand_in PRIVATE ks_windows ws2_32)
endif()

# Absolute paths go into few sources, so that ccache can share the rest between checkouts.
add_library(ks_test_support STATIC support/fixtures.cpp)
target_link_libraries(ks_test_support PUBLIC ks_app Qt6::Svg Qt6::Test Qt6::Widgets ZLIB::ZLIB)
target_compile_definitions(ks_test_support PUBLIC $<$<BOOL:${KERNELSCOPE_SANITIZE}>:KS_SANITIZED>
  PRIVATE KS_CASES="${drive}${CMAKE_CURRENT_SOURCE_DIR}/data" KS_PROGRAM_PATH="${drive}$<TARGET_FILE:kernelscope>")
if(LINUX)
  target_sources(ks_test_support PRIVATE support/ssh_server.cpp)
endif()
set_source_files_properties(app/test_sound_server.cpp PROPERTIES
  COMPILE_DEFINITIONS KS_SOUND_SERVER="${PROJECT_BINARY_DIR}/sound-server/bin")

add_library(ks_test_main OBJECT support/suite.cpp)
target_link_libraries(ks_test_main PUBLIC ks_test_support)

# For code that only drives the libraries, and would take longer to optimise than to run.
set(unoptimised "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>")
target_compile_options(ks_test_main PRIVATE ${unoptimised})

add_subdirectory(fuzz)

# ks_test(NAME PROGRAM ARGUMENT...)
function(ks_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 900)
  if(KERNELSCOPE_CONDA)  # the suites find its programs on the PATH, where some of them take one away
    set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION
      "KERNELSCOPE_ENVIRONMENT=set:;PATH=path_list_prepend:${KERNELSCOPE_CONDA}/bin;TZDIR=set:${KERNELSCOPE_CONDA}/share/zoneinfo;PROJ_DATA=set:${KERNELSCOPE_CONDA}/share/proj")
  endif()
endfunction()

# ks_test_program(PROGRAM SOURCE...) makes each source that is named test_* a test of that name.
function(ks_test_program program)
  add_executable(${program} ${ARGN})
  target_link_libraries(${program} PRIVATE ks_test_main)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM name)
    if(name MATCHES "^test_")
      ks_test(${name} ${program} ${name})
    endif()
  endforeach()
endfunction()

function(ks_glob result)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Of our own headers only one, since names that a suite did not ask for could make its own ambiguous.
set(common_headers <QDir> <QImage> <QJsonArray> <QJsonDocument> <QProcess> <QSignalSpy> <complex> <numeric> <set>
  <tests/support/fixtures.h>)

# The engines.
ks_glob(suites gpu/test_*.cpp)
if(KS_WITH_CUDA)
  ks_glob(suites gpu/test_*.cpp gpu/cuda/test_*.cpp)
endif()
if(KERNELSCOPE_SANITIZE)
  # With operator new replaced, AddressSanitizer cannot see a mismatched delete. So the suites that count are apart.
  set(counting ${suites})
  list(FILTER counting INCLUDE REGEX "_engines\\.cpp$")
  list(REMOVE_ITEM suites ${counting})
  ks_test_program(engine_tests ${suites} support/emulated_machine.cpp)
  ks_test_program(counting_tests ${counting} support/count_new.cpp)
  target_precompile_headers(counting_tests REUSE_FROM engine_tests)
  set(programs engine_tests counting_tests)
else()
  ks_test_program(engine_tests ${suites} support/emulated_machine.cpp support/count_new.cpp)
  set(programs engine_tests)
endif()
target_precompile_headers(engine_tests PRIVATE ${common_headers})
foreach(program IN LISTS programs)
  # The emulated kernels round as the card's do.
  target_compile_options(${program} PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>")
  if(KS_WITH_CUDA)
    target_compile_definitions(${program} PRIVATE KS_WITH_CUDA)
    target_link_libraries(${program} PRIVATE CUDA::cudart_static)
  endif()
endforeach()

# Files, jobs and the command line.
ks_glob(suites app/test_*.cpp fuzz/test_*.cpp)
list(REMOVE_ITEM suites app/test_player.cpp)
if(WIN32)  # these use signals, a shell, or servers for Linux
  list(FILTER suites EXCLUDE
    REGEX "test_(connector|converters|handout_page|kernel_timing|link|mishaps|outputs|server_commands|sound_server)\\.cpp$")
endif()
ks_test_program(app_tests ${suites})
target_link_libraries(app_tests PRIVATE ks_fuzz_targets)
target_precompile_headers(app_tests PRIVATE ${common_headers})

# The window and its views.
ks_glob(sources ui/*.cpp)
ks_test_program(window_tests ${sources})
target_precompile_headers(window_tests PRIVATE ${common_headers} <qcustomplot.h>)

foreach(program app_tests window_tests)
  target_compile_options(${program} PRIVATE ${unoptimised})
  add_dependencies(${program} kernelscope)
endforeach()

# These programs have a Speaker of their own. The linker leaves out the library's, if that is an object by itself.
file(GLOB_RECURSE speakers ${PROJECT_SOURCE_DIR}/app/*_speaker.cpp)
set_source_files_properties(${speakers} DIRECTORY ${PROJECT_SOURCE_DIR}/app PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

ks_test_program(player_tests app/test_player.cpp support/clocked_speaker.cpp)
target_link_libraries(player_tests PRIVATE PkgConfig::SOXR)
target_compile_options(player_tests PRIVATE ${unoptimised})

if(NOT CMAKE_CROSSCOMPILING)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  ks_test(test_flag_tables ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/installer/manual/flag_tables.py --check
    $<TARGET_FILE:kernelscope>)
endif()

# ctest starts the costliest first, so that no long suite is left to run alone at the end.
set(cost 1000)
foreach(name course lessons filter_engines listen filter_command tour_engines learn keeping endurance lab_commands outputs
    keeping_commands play privacy window lab_window lvq_engines mishaps design first_run pad filter_banks)
  if(TEST test_${name})
    set_tests_properties(test_${name} PROPERTIES COST ${cost})
    math(EXPR cost "${cost} - 1")
  endif()
endforeach()

if(KERNELSCOPE_SANITIZE)  # the benchmarks' timings would mean nothing
  return()
endif()
add_executable(bench
  bench/bench.cpp bench/filter_bench.cpp bench/instances.cpp bench/peer_bench.cpp bench/plot.cpp bench/results.cpp
  bench/lvq_bench.cpp bench/python_peers.cpp bench/open_bench.cpp bench/stop_bench.cpp bench/tour_bench.cpp
  bench/lab_jobs.cpp bench/playback_bench.cpp bench/timing_bench.cpp bench/warps_bench.cpp)
target_link_libraries(bench PRIVATE ks_app)
ks_share_headers(bench <QJsonObject> <QThread>)
qt_add_resources(bench peers PREFIX / BASE bench FILES bench/filter_peers.py bench/lvq_peers.py)
add_executable(warp_case card/warp_case.cpp)
target_link_libraries(warp_case PRIVATE ks_gpu)
add_executable(kernel_endurance card/kernel_endurance.cpp)
target_link_libraries(kernel_endurance PRIVATE ks_app)
add_executable(window_bench bench/window_bench.cpp)
target_link_libraries(window_bench PRIVATE ks_app)
add_executable(link_bench bench/link_bench.cpp)
target_link_libraries(link_bench PRIVATE ks_app)
add_dependencies(link_bench kernelscope-engine)
add_executable(edit_bench bench/edit_bench.cpp)
target_link_libraries(edit_bench PRIVATE ks_app)
add_executable(timeline_bench bench/timeline_bench.cpp)
target_link_libraries(timeline_bench PRIVATE ks_ui)
if(KS_WITH_CUDA AND TARGET CUDA::cupti)
  add_executable(cupti_bench bench/cuda/cupti_bench.cpp bench/lab_jobs.cpp)
  target_link_libraries(cupti_bench PRIVATE ks_app CUDA::cupti)
endif()
