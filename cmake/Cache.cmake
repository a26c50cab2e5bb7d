# Compiles through ccache, where it is installed and no other launcher is set.
option(KERNELSCOPE_CCACHE "Keep compiled files in ccache's cache (needs the Ninja generator)" ON)
find_program(KERNELSCOPE_CCACHE_PROGRAM ccache)
if(KERNELSCOPE_CCACHE AND KERNELSCOPE_CCACHE_PROGRAM AND LINUX AND CMAKE_GENERATOR STREQUAL Ninja
    AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_CURRENT_LIST_DIR}/cached-compile ${PROJECT_SOURCE_DIR})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()
