#include "gpu/filter/methods.h"

#include <fmt/format.h>

#include "gpu/filter/cost_model.h"
#include "gpu/filter/fused_plan.h"
#include "gpu/filter/parameters.h"
#ifdef KS_WITH_CUDA
#include "gpu/runtime/cuda/fft_plan.h"
#endif

namespace ks::filter {
namespace {

std::string whyNoFft([[maybe_unused]] const Device& device) {
#ifdef KS_WITH_CUDA
  if (device.backend == Backend::Cuda) return cuda::whyNoCufft();
#endif
  return {};
}

}  // namespace

const Registry<EngineFactory>& methods() {
  // clang-format off
  static const Registry<EngineFactory> kMethods{
      {{"fused", Backend::Cuda, "Partitioned overlap-save: product, inverse transform and levels in one kernel.",
        {}, {.sharedBytes = fused::kSharedBytes, .transforms = true}}, KS_CUDA_FACTORY(makeCudaFused)},
      {{"fft", Backend::Cuda, "Overlap-save with cuFFT; the input is transformed once for all bands.",
        {}, {.transforms = true, .libraryFft = true}}, KS_CUDA_FACTORY(makeCudaFft)},
      {{"tiled", Backend::Cuda, "The direct sum from shared memory and registers, with symmetric taps folded."},
       KS_CUDA_FACTORY(makeCudaTiled)},
      {{"direct", Backend::Cuda, "One thread sums all the taps for one output."},
       KS_CUDA_FACTORY(makeCudaDirect)},
      {{"fused", Backend::Cpu, "Partitioned overlap-save in transforms that fit the cache, on all cores.",
        {}, {.transforms = true}}, KS_CPU_FACTORY(makeCpuFused)},
      {{"fft", Backend::Cpu, "Overlap-save in transforms longer than the filter, on all cores.",
        {}, {.transforms = true, .libraryFft = true}}, KS_CPU_FACTORY(makeCpuFft)},
      {{"threaded", Backend::Cpu, "The direct sum in vector instructions, shared among all cores."},
       KS_CPU_FACTORY(makeCpuThreaded)},
      {{"vector", Backend::Cpu, "The direct sum on one core, for many neighbouring outputs in each instruction."},
       KS_CPU_FACTORY(makeCpuVector)},
      {{"scalar", Backend::Cpu, "The direct sum on one core, one product at a time."},
       KS_CPU_FACTORY(makeCpuScalar)},
      {{"reference", Backend::Cpu, "The plain sum in double precision, on all cores. Exact, and very slow.",
        {}, {.reference = true}}, KS_CPU_FACTORY(makeCpuReference)},
  };
  // clang-format on
  return kMethods;
}

void validateSettings(const Settings& settings) {
  validate(infosOf(methods()), kParameters, settings);
}

Placement placeRun(const Settings& settings, const DeviceList& devices) {
  validateSettings(settings);
  Placement placement = place(infosOf(methods()), settings, devices);
  const Device& device = placement.device;
  if (settings.method != "auto") return placement;
  std::string why;
  const auto runsHere = [&](const Traits& traits) {
    if (traits.sharedBytes > device.sharedBytes) return false;
    if (!traits.libraryFft) return true;
    why = whyNoFft(device);
    return why.empty();
  };
  placement.row = methods().firstWith(device.backend, runsHere).value();
  if (!why.empty())
    placement.notes.push_back(
        fmt::format("{}; using '{}' instead.", why, methods()[placement.row].info.name));
  return placement;
}

Placement placeRun(const Settings& settings, const DeviceList& devices, const Bank& bank, std::int64_t frames,
                   int channels) {
  Placement placement = placeRun(settings, devices);
  if (settings.method != "auto" || !fftBeatsFused(placement.device, bank, frames * channels) ||
      !whyNoFft(placement.device).empty())
    return placement;
  placement.row = methods().firstWith(placement.device.backend, &Traits::libraryFft).value();
  return placement;
}

}  // namespace ks::filter
