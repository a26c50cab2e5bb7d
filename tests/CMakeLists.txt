find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(ZLIB REQUIRED)

add_library(ks_test_support STATIC support/fixtures.cpp)
target_link_libraries(ks_test_support PUBLIC ks_core Qt6::Test)
target_compile_definitions(ks_test_support PRIVATE KS_CASES="${CMAKE_CURRENT_SOURCE_DIR}/data")

function(ks_test source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ks_test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 900)
endfunction()

ks_test(gpu/test_runtime.cpp)
ks_test(gpu/test_tour_moves.cpp)
ks_test(gpu/test_tour_engines.cpp)
ks_test(gpu/test_tour_bound.cpp)
ks_test(gpu/test_tour_pictures.cpp)
ks_test(gpu/test_filter_design.cpp)
ks_test(gpu/test_filter_engines.cpp)
ks_test(app/test_city_files.cpp Qt6::Gui ZLIB::ZLIB)
ks_test(app/test_tour_files.cpp)
ks_test(app/test_audio_files.cpp)
ks_test(app/test_worker.cpp)
ks_test(app/test_command_line.cpp)
ks_test(ui/test_window.cpp ks_shell)

target_sources(test_tour_engines PRIVATE support/count_new.cpp)
target_sources(test_filter_engines PRIVATE support/count_new.cpp)
target_compile_definitions(test_command_line PRIVATE KS_PROGRAM="$<TARGET_FILE:kernelscope>")
add_dependencies(test_command_line kernelscope)

add_executable(bench
  bench/bench.cpp bench/filter_bench.cpp bench/instances.cpp bench/peer_bench.cpp bench/plot.cpp bench/results.cpp
  bench/stop_bench.cpp bench/tour_bench.cpp)
target_link_libraries(bench PRIVATE ks_core)
