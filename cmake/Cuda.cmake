# Enables CUDA if a toolkit of version 12 or later works here, and sets KS_WITH_CUDA.
set(KS_WITH_CUDA OFF)
if(NOT KERNELSCOPE_CUDA)
  message(STATUS "Kernelscope: CUDA is switched off; building the CPU engines only")
  return()
endif()

# NVIDIA's installer does not put nvcc on the PATH.
if(NOT DEFINED ENV{CUDACXX})
  find_program(KERNELSCOPE_NVCC nvcc PATHS /usr/local/cuda/bin /opt/cuda/bin)
  if(KERNELSCOPE_NVCC)
    set(ENV{CUDACXX} "${KERNELSCOPE_NVCC}")
  endif()
endif()

# Look again after a miss: the toolkit may have been installed since.
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
endif()
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Kernelscope: no working CUDA toolkit was found; building the CPU engines only")
  return()
endif()

execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --version OUTPUT_VARIABLE nvcc_banner)
string(REGEX MATCH "release ([0-9]+)" _ "${nvcc_banner}")
if(CMAKE_MATCH_1 LESS 12)
  message(STATUS "Kernelscope: CUDA ${CMAKE_MATCH_1} is older than 12; building the CPU engines only")
  return()
endif()

# Code for one minor version runs on the later ones, and newer cards compile the PTX of the last.
if(KERNELSCOPE_ALL_CARDS)
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE cards COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" cards "${cards}")
  # The first of each generation, and 7.5 for its tensor cores. Before 6.0 a whole grid cannot synchronise.
  list(FILTER cards INCLUDE REGEX "^([6-9]0|75|[0-9][0-9]0)$")
  list(SORT cards COMPARE NATURAL)
  list(JOIN cards "-real;" CMAKE_CUDA_ARCHITECTURES)
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(architectures 75-real 80-real 90)
  if(CMAKE_MATCH_1 EQUAL 12)
    list(PREPEND architectures 60-real 70-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "The cards to compile for")
endif()

enable_language(CUDA)
# CMake 3.25.1 marks a library as deprecated that newer toolkits lack, and fails, unless the project is older.
set(minimum ${CMAKE_MINIMUM_REQUIRED_VERSION})
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_MINIMUM_REQUIRED_VERSION ${minimum})
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)  # so that the program starts where CUDA is not installed
set(KS_WITH_CUDA ON)
message(STATUS "Kernelscope: building with CUDA ${CMAKE_CUDA_COMPILER_VERSION}")
