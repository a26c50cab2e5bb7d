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
set(toolkit_major ${CMAKE_MATCH_1})

# Before 6.0 a whole grid cannot synchronise.
execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE supported COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[0-9]+" supported "${supported}")
list(FILTER supported EXCLUDE REGEX "^[1-5][0-9]$")

# Gives the architectures of the cards that are present, such as 86, or none if the toolkit lacks one of them.
function(ks_present_cards result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE answer RESULT_VARIABLE status ERROR_QUIET TIMEOUT 20)
  string(REGEX MATCHALL "[^ \r\n]+" present "${answer}")
  list(TRANSFORM present REPLACE "\\." "")
  list(REMOVE_DUPLICATES present)
  set(unknown ${present})
  list(REMOVE_ITEM unknown ${supported})
  if(status EQUAL 0 AND "${unknown}" STREQUAL "")
    set(${result} ${present} PARENT_SCOPE)
  endif()
endfunction()

# The choice is not cached, so it follows the options and the cards whenever CMake runs.
set(cards "")
if(KERNELSCOPE_ALL_CARDS)
  # The first of each generation, and 7.5 for its tensor cores.
  set(cards ${supported})
  list(FILTER cards INCLUDE REGEX "^(75|[0-9]+0)$")
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  if(KERNELSCOPE_THIS_CARD)
    ks_present_cards(cards)
  endif()
  if(NOT cards)
    set(cards 75 80 90)
    if(toolkit_major EQUAL 12)
      list(PREPEND cards 60 70)
    endif()
  endif()
endif()
if(cards)
  # Code for one minor version runs on the later ones, and newer cards compile the PTX of the last.
  list(SORT cards COMPARE NATURAL)
  list(JOIN cards "-real;" CMAKE_CUDA_ARCHITECTURES)
endif()

enable_language(CUDA)
# CMake 3.25.1 marks a library as deprecated that newer toolkits lack, and fails, unless the project is older.
set(minimum ${CMAKE_MINIMUM_REQUIRED_VERSION})
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_MINIMUM_REQUIRED_VERSION ${minimum})
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)  # so that the program starts where CUDA is not installed
if(toolkit_major EQUAL 12)  # from 12.8 on, it remarks on each file that 13 will drop the cards before 7.5
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>)
endif()
set(KS_WITH_CUDA ON)
message(STATUS "Kernelscope: building with CUDA ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
