# The fuzzer's sources are in every build, so that they are checked and their seeds are a test.
add_library(ks_fuzz_targets STATIC targets.cpp)
target_link_libraries(ks_fuzz_targets PUBLIC ks_test_support ks_app ZLIB::ZLIB)
add_library(ks_fuzz_entry OBJECT fuzzer.cpp)
target_link_libraries(ks_fuzz_entry PUBLIC ks_fuzz_targets)
ks_test(test_parsers.cpp ks_fuzz_targets)
foreach(target ks_fuzz_targets ks_fuzz_entry test_parsers)
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>")
endforeach()

option(KERNELSCOPE_FUZZ "Build the libFuzzer program, and trace the parsers for it (needs Clang)" OFF)
if(KERNELSCOPE_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE ks_fuzz_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

  # What -fsanitize=fuzzer-no-link stands for; that flag would have to be on the precompiled headers too.
  set(tracing -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  set(app ${PROJECT_SOURCE_DIR}/app)
  file(GLOB parsers ${app}/formats/*.cpp ${app}/cli/*_flags.cpp ${app}/cli/filter_options.cpp
    ${app}/workspace/codec/*.cpp ${app}/lessons/script*.cpp)
  list(FILTER parsers EXCLUDE REGEX "(writer|export|glyphs|samples|(answers|levels|trace)_file|script_lines)\\.cpp$")
  set_property(SOURCE ${parsers} ${app}/lessons/formula.cpp ${app}/lessons/words.cpp ${app}/workspace/chunks.cpp
    ${app}/workspace/png_text.cpp ${app}/workspace/recording.cpp ${app}/workspace/workspace.cpp
    TARGET_DIRECTORY ks_app ks_app ks_app APPEND PROPERTY COMPILE_OPTIONS ${tracing})
endif()
