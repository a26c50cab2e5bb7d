find_package(fmt REQUIRED)
find_package(nanoflann REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(HIGHWAY REQUIRED libhwy)  # only its headers: runtime/each_target.h says why

file(GLOB_RECURSE portable_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
# The starters are texts that the program shows and runs on its model.
list(FILTER portable_sources EXCLUDE REGEX "^(warps/starters|platform)/")
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
list(APPEND portable_sources platform/${system}.cpp)
include(warps/starters/embed.cmake)
include(warps/card/embed.cmake)
set(cuda_sources ${portable_sources})
list(FILTER cuda_sources INCLUDE REGEX "/cuda/")
# Only these may ask whether there is CUDA. `.ci/check-layers` has the same list.
set(switched_sources ${portable_sources})
list(FILTER switched_sources INCLUDE REGEX "^([a-z]+/methods|runtime/(buffer|probe)|lab/(calibration|memory))\\.cpp$")
list(REMOVE_ITEM portable_sources ${cuda_sources} ${switched_sources})

# What is the same with and without CUDA, so that switching does not compile it again.
add_library(ks_gpu_portable OBJECT ${portable_sources} ${starter_files} ${card_files})
target_precompile_headers(ks_gpu_portable PRIVATE
  <algorithm> <cmath> <fmt/format.h> <functional> <memory> <numeric> <span> <stop_token> <vector>)

add_library(ks_gpu STATIC $<TARGET_OBJECTS:ks_gpu_portable> ${switched_sources})

# Linked before ks_gpu, these take the place of its own, and so leave all CUDA code out of a program.
add_library(ks_gpu_without_cuda OBJECT EXCLUDE_FROM_ALL ${switched_sources})

target_include_directories(ks_gpu_portable SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIRS})
foreach(target ks_gpu_portable ks_gpu ks_gpu_without_cuda)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(${target} PUBLIC fmt::fmt
    PRIVATE "$<BUILD_INTERFACE:Threads::Threads;nanoflann::nanoflann;PkgConfig::ZSTD>" ${CMAKE_DL_LIBS})
  # Without errno a square root is one instruction. Without contraction, lengths round alike on every processor.
  # `#pragma omp simd` is only a hint to the compiler, and needs no library.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-math-errno;-ffp-contract=off;-fopenmp-simd>")
  if(KERNELSCOPE_SANITIZE)
    # UBSan's checks of each pointer keep even operator[] from being inlined, and ASan watches the same accesses.
    target_compile_options(${target} PRIVATE -O2 -fno-sanitize=null,alignment,vptr,object-size,pointer-overflow)
  endif()
endforeach()
if(WIN32)
  target_link_libraries(ks_gpu PRIVATE $<BUILD_INTERFACE:ks_windows>)
endif()
if(KERNELSCOPE_SANITIZE)  # the tests compare with this plain sum, and would spend most of their time in it
  set_source_files_properties(filter/reference.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -fno-sanitize=all)
endif()

set_source_files_properties(wire/protocol.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS KS_VERSION="${PROJECT_VERSION}")

# These want fused multiply-adds, and at any level of optimisation they are written to be vectorised.
set_source_files_properties(filter/cpu/direct.cpp filter/cpu/vector_fft.cpp
  filter/cpu/vectors.cpp lab/cpu/loops.cpp lvq/cpu/screening.cpp lvq/cpu/vectors.cpp
  warps/instructions/vector_loops.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O3;-ffp-contract=fast>")
# This does without them, so that every instruction set gives the same bits.
set_source_files_properties(filter/cpu/fft_passes.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O3>")

if(KS_WITH_CUDA)
  target_sources(ks_gpu PRIVATE ${cuda_sources})
  target_compile_definitions(ks_gpu PRIVATE KS_WITH_CUDA KS_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
  target_link_libraries(ks_gpu PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static>)
  # CMake 3.25 does not know CUDA_STANDARD 20.
  set_target_properties(ks_gpu PROPERTIES CUDA_STANDARD_REQUIRED OFF)
  target_compile_options(ks_gpu PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;-lineinfo>")
  # The tour search can do with a one-instruction square root: its results are measured again in double precision.
  set_source_files_properties(tour/cuda/textbook.cu tour/cuda/warp.cu
    PROPERTIES COMPILE_OPTIONS "--prec-sqrt=false;--ftz=true")
  # Team kernels use std::array. Without fused multiply-adds they round as they do on the CPU.
  set_source_files_properties(tour/cuda/population.cu
    PROPERTIES COMPILE_OPTIONS "--prec-sqrt=false;--ftz=true;--fmad=false;--expt-relaxed-constexpr")
endif()
