# The fuzzer's sources are in every build, so that they are checked and their seeds are a test.
add_library(ks_fuzz_targets STATIC kernel_runs.cpp targets.cpp)
target_link_libraries(ks_fuzz_targets PUBLIC ks_test_support)
add_library(ks_fuzz_entry OBJECT fuzzer.cpp)
target_link_libraries(ks_fuzz_entry PUBLIC ks_fuzz_targets)
foreach(target ks_fuzz_targets ks_fuzz_entry)
  target_compile_options(${target} PRIVATE ${unoptimised})
endforeach()

option(KERNELSCOPE_FUZZ "Build the libFuzzer program, and trace the parsers for it (needs Clang)" OFF)
if(KERNELSCOPE_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE ks_fuzz_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

  # What -fsanitize=fuzzer-no-link stands for; that flag would have to be on the precompiled headers too.
  set(tracing -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  set(app ${PROJECT_SOURCE_DIR}/app)
  file(GLOB_RECURSE parsers RELATIVE ${app} ${app}/*.cpp)
  set(names "[a-z_]*flags|filter_options|script[a-z_]*|formula|words")
  list(FILTER parsers INCLUDE REGEX "(^|/)((formats|io|storage)/.*|${names})\\.cpp$")
  list(FILTER parsers EXCLUDE REGEX "(writer|export|glyphs|samples|(answers|levels|trace)_file|script_lines)\\.cpp$")
  list(TRANSFORM parsers PREPEND ${app}/)
  set_property(SOURCE ${parsers} DIRECTORY ${app} APPEND PROPERTY COMPILE_OPTIONS ${tracing})

  set(gpu ${PROJECT_SOURCE_DIR}/gpu)
  file(GLOB model ${gpu}/warps/*.cpp ${gpu}/warps/ptx/*.cpp ${gpu}/warps/simt/*.cpp)
  set_property(SOURCE ${model} DIRECTORY ${gpu} APPEND PROPERTY COMPILE_OPTIONS ${tracing})
endif()
