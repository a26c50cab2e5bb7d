find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(nanoflann REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET GLOBAL libhwy)

file(GLOB jobs jobs/*.cpp)
# What is the same with and without CUDA, so that switching does not compile it again.
add_library(ks_gpu_portable OBJECT
  filter/analysis.cpp filter/bank.cpp filter/bank_edit.cpp filter/bank_plan.cpp filter/bank_plotter.cpp
  filter/bank_spec.cpp filter/bins.cpp filter/calibrator_tone.cpp filter/channel_tally.cpp
  filter/convolver.cpp filter/cost_model.cpp filter/cpu/direct.cpp filter/cpu/fft.cpp filter/cpu/fused.cpp
  filter/cpu/host_engine.cpp filter/cpu/reference.cpp filter/cpu/vector_fft.cpp filter/dc_offset.cpp
  filter/design.cpp filter/engine.cpp filter/excerpt_check.cpp filter/feeder.cpp filter/fftw.cpp
  filter/fused_plan.cpp filter/imported_taps.cpp filter/impulse_probe.cpp filter/level_warnings.cpp
  filter/low_pass.cpp filter/mask.cpp filter/mixer.cpp filter/overlap_save.cpp filter/overview.cpp
  filter/playback.cpp filter/reference.cpp filter/response.cpp filter/samples.cpp filter/signal.cpp
  filter/signal_views.cpp filter/spectrum.cpp filter/tally.cpp filter/weighting.cpp lab/course.cpp
  lab/cpu/loops.cpp lab/filter_course.cpp lab/lvq_courses.cpp lab/occupancy.cpp lab/race.cpp lab/referee.cpp
  lab/sweep.cpp lab/sweeper.cpp lab/tour_course.cpp lab/trace.cpp lab/trace_digest.cpp lab/trace_lane.cpp
  lab/trace_statistics.cpp lab/trace_summary.cpp lvq/classifier.cpp lvq/cpu/descent.cpp lvq/cpu/fused.cpp
  lvq/cpu/online.cpp lvq/cpu/searcher.cpp lvq/cpu/vectors.cpp lvq/dataset.cpp lvq/directions.cpp lvq/exam.cpp
  lab/ladder.cpp ${jobs} lvq/model.cpp lvq/plane_maker.cpp lvq/planning.cpp lvq/recipe.cpp lvq/reference.cpp
  lvq/rules.cpp lvq/samples.cpp lvq/space.cpp lvq/start.cpp lvq/trainer.cpp runtime/context.cpp
  runtime/device.cpp runtime/faults.cpp runtime/ledger.cpp runtime/method.cpp runtime/parallel.cpp
  runtime/parameter.cpp runtime/sample.cpp runtime/timing.cpp tour/assignment.cpp tour/cells.cpp
  tour/chain_watch.cpp tour/colony_engine.cpp tour/cpu/anneal.cpp tour/cpu/colony.cpp tour/cpu/textbook.cpp
  tour/engine.cpp tour/hilbert.cpp tour/hybrid.cpp tour/hybrid_plan.cpp tour/lower_bound.cpp
  tour/lower_bound_graph.cpp tour/lower_bound_tree.cpp tour/magnifier.cpp tour/matrix_table.cpp
  tour/neighbours.cpp tour/partitions.cpp tour/population.cpp tour/problem.cpp tour/samples.cpp
  tour/scaling.cpp tour/search_space.cpp tour/sites.cpp tour/solver.cpp tour/stipple.cpp
  tour/stipple_sample.cpp tour/textbook.cpp)
target_precompile_headers(ks_gpu_portable PRIVATE
  <algorithm> <cmath> <fmt/format.h> <functional> <memory> <numeric> <span> <stop_token> <vector>)

# Only these may ask whether there is CUDA. `.ci/check-layers` has the same list.
add_library(ks_gpu STATIC $<TARGET_OBJECTS:ks_gpu_portable>
  runtime/buffer.cpp runtime/probe.cpp tour/methods.cpp filter/methods.cpp lvq/methods.cpp
  lab/calibration.cpp lab/memory.cpp)

foreach(target ks_gpu_portable ks_gpu)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(${target} PUBLIC fmt::fmt
    PRIVATE "$<BUILD_INTERFACE:OpenMP::OpenMP_CXX;nanoflann::nanoflann;PkgConfig::FFTW;PkgConfig::HIGHWAY>")
  # Without errno a square root is one instruction. Without contraction, lengths round alike on every processor.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-math-errno;-ffp-contract=off>")
  if(KERNELSCOPE_SANITIZE)
    # UBSan's checks of each pointer keep even operator[] from being inlined, and ASan watches the same accesses.
    target_compile_options(${target} PRIVATE -O2 -fno-sanitize=null,alignment,vptr,object-size,pointer-overflow)
  endif()
endforeach()
if(KERNELSCOPE_SANITIZE)  # the tests compare with this plain sum, and would spend most of their time in it
  set_source_files_properties(filter/reference.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -fno-sanitize=all)
endif()

# These want fused multiply-adds, and at any level of optimisation they are written to be vectorised.
set_source_files_properties(filter/cpu/direct.cpp filter/cpu/fused.cpp filter/cpu/vector_fft.cpp lab/cpu/loops.cpp
  lvq/cpu/vectors.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O3;-ffp-contract=fast>")

if(KS_WITH_CUDA)
  target_sources(ks_gpu PRIVATE
    filter/cuda/device_engine.cu filter/cuda/direct.cu filter/cuda/fft.cu filter/cuda/fused.cu
    filter/cuda/tiled.cu
    lab/cuda/calibration.cu
    lvq/cuda/batched.cu lvq/cuda/descent.cu lvq/cuda/device_engine.cu lvq/cuda/device_vectors.cu
    lvq/cuda/fused.cu lvq/cuda/online.cu lvq/cuda/pairwise.cu
    runtime/cuda/check.cpp runtime/cuda/copy_kernel.cu runtime/cuda/courier.cpp runtime/cuda/fft_plan.cpp
    runtime/cuda/launch_log.cpp runtime/cuda/probe_cards.cu runtime/cuda/stream.cpp
    tour/cuda/colony.cu tour/cuda/textbook.cu tour/cuda/warp.cu)
  target_compile_definitions(ks_gpu PRIVATE KS_WITH_CUDA KS_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
  target_link_libraries(ks_gpu PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static> ${CMAKE_DL_LIBS})
  # CMake 3.25 does not know CUDA_STANDARD 20.
  set_target_properties(ks_gpu PROPERTIES CUDA_STANDARD_REQUIRED OFF)
  target_compile_options(ks_gpu PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;-lineinfo>")
  # The tour search can do with a one-instruction square root: its results are measured again in double precision.
  set_source_files_properties(tour/cuda/textbook.cu tour/cuda/warp.cu
    PROPERTIES COMPILE_OPTIONS "--prec-sqrt=false;--ftz=true")
  # Team kernels use std::array. Without fused multiply-adds they round as they do on the CPU.
  set_source_files_properties(tour/cuda/colony.cu
    PROPERTIES COMPILE_OPTIONS "--prec-sqrt=false;--ftz=true;--fmad=false;--expt-relaxed-constexpr")
endif()
