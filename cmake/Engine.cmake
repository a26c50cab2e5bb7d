# Builds kernelscope-engine, which is copied to servers and so may need nothing but glibc. `.ci/check-engine` checks that.
add_executable(kernelscope-engine app/engine_main.cpp)
target_link_libraries(kernelscope-engine PRIVATE ks_gpu)
install(TARGETS kernelscope-engine RUNTIME COMPONENT program)
if(KERNELSCOPE_SANITIZE OR NOT LINUX)
  return()
endif()

# These two come before the shared libraries that ks_gpu names, which --as-needed then leaves out.
find_library(KERNELSCOPE_ZSTD NAMES libzstd.a zstd REQUIRED)
target_sources(kernelscope-engine PRIVATE app/engine_fmt.cpp)
target_link_libraries(kernelscope-engine PRIVATE ${KERNELSCOPE_ZSTD})
set_target_properties(kernelscope-engine PROPERTIES SKIP_BUILD_RPATH ON INSTALL_RPATH "")
target_link_options(kernelscope-engine PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections
  $<$<CONFIG:Release,MinSizeRel>:-s>)
if(KERNELSCOPE_CONDA)  # its compiler names the environment in all that it links
  add_custom_command(TARGET kernelscope-engine POST_BUILD
    COMMAND ${KERNELSCOPE_CONDA}/bin/patchelf --remove-rpath $<TARGET_FILE:kernelscope-engine>)
endif()
