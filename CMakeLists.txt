cmake_minimum_required(VERSION 3.25)
project(Kernelscope VERSION 0.1.0 LANGUAGES C CXX)

option(KERNELSCOPE_CUDA "Build the CUDA engines if a toolkit is found" ON)
option(KERNELSCOPE_ALL_CARDS "Compile for every card that the toolkit supports, as the packages do" OFF)
option(KERNELSCOPE_THIS_CARD "Compile only for the cards that are present, if any, as quickstart does" OFF)
option(KERNELSCOPE_PROGRAM "Build the program; without it only the engines are built, and Qt is not needed" ON)
option(KERNELSCOPE_TESTS "Build the tests and the benchmark" ON)
option(KERNELSCOPE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Before glibc 2.34, Qt would cache this as true, and the second build would compile everything again with -pthread.
set(THREADS_HAVE_PTHREAD_ARG OFF)

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:${warnings}>")
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/utf-8;/bigobj>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${KERNELSCOPE_WERROR})

include(cmake/Cache.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Cuda.cmake)
include(cmake/Windows.cmake)
add_subdirectory(gpu)

if(NOT CMAKE_INSTALL_DOCDIR)
  set(CMAKE_INSTALL_DOCDIR share/doc/kernelscope)  # named as the program is, without the capital
endif()
include(GNUInstallDirs)
include(cmake/InstallEngines.cmake)
include(cmake/Engine.cmake)

# The example is a project of its own. It is named here so that clang-tidy and editors know its flags.
add_executable(circle EXCLUDE_FROM_ALL examples/circle/circle.cpp)
target_link_libraries(circle PRIVATE Kernelscope::engines)

if(NOT KERNELSCOPE_PROGRAM)
  return()
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Network Widgets Svg)
set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)  # moc reads nothing generated, so it need not wait for other targets
include(cmake/Unity.cmake)
add_subdirectory(resources)
add_subdirectory(ui)
add_subdirectory(app)
include(cmake/InstallProgram.cmake)

if(KERNELSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
