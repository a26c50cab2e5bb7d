#include "gpu/filter/methods.h"

#include <array>

#include "gpu/filter/cost_model.h"
#include "gpu/filter/factories.h"
#include "gpu/filter/fused_plan.h"
#include "gpu/filter/parameters.h"
#ifdef KS_WITH_CUDA
#include "gpu/runtime/cuda/fft_plan.h"
#endif

namespace ks::filter {
namespace {

// clang-format off
constexpr std::array<Method<EngineFactory>, 10> kMethods{{
    {{"fused", Backend::Cuda, "Partitioned overlap-save: product, inverse transform and levels in one kernel."},
     KS_IF_CUDA(makeCudaFused)},
    {{"fft", Backend::Cuda, "Overlap-save with cuFFT; the input is transformed once for all bands."},
     KS_IF_CUDA(makeCudaFft)},
    {{"tiled", Backend::Cuda, "The direct sum from shared memory and registers, with symmetric taps folded."},
     KS_IF_CUDA(makeCudaTiled)},
    {{"direct", Backend::Cuda, "One thread sums all the taps for one output."},
     KS_IF_CUDA(makeCudaDirect)},
    {{"fused", Backend::Cpu, "Partitioned overlap-save in transforms that fit the cache, on all cores."},
     makeCpuFused},
    {{"fft", Backend::Cpu, "Overlap-save with FFTW on all cores."},
     makeCpuFft},
    {{"threaded", Backend::Cpu, "The direct sum in vector instructions, shared among all cores."},
     makeCpuThreaded},
    {{"vector", Backend::Cpu, "The direct sum on one core, for many neighbouring outputs in each instruction."},
     makeCpuVector},
    {{"scalar", Backend::Cpu, "The direct sum on one core, one product at a time."},
     makeCpuScalar},
    {{"reference", Backend::Cpu, "The plain sum in double precision, on all cores. Exact, and very slow."},
     makeCpuReference},
}};
// clang-format on

std::string whyNoFft([[maybe_unused]] const Device& device) {
#ifdef KS_WITH_CUDA
  if (device.backend == Backend::Cuda) return cuda::whyNoCufft();
#endif
  return {};
}

}  // namespace

std::span<const Method<EngineFactory>> methods() {
  return kMethods;
}

void validateSettings(const Settings& settings) {
  validate(infosOf(kMethods), kParameters, settings);
}

Placement placeRun(const Settings& settings, const DeviceList& devices) {
  validateSettings(settings);
  const std::vector<MethodInfo> infos = infosOf(kMethods);
  Placement placement = place(infos, settings, devices);
  const Device& device = placement.device;
  if (settings.method == "auto" && device.backend == Backend::Cuda &&
      device.sharedBytes < fused::kSharedBytes) {
    const std::string why = whyNoFft(device);
    placement = place(infos, {settings.device, why.empty() ? "fft" : "tiled"}, devices);
    if (!why.empty()) placement.notes.push_back(why + "; using 'tiled' instead.");
  }
  return placement;
}

Placement placeRun(const Settings& settings, const DeviceList& devices, const Bank& bank, std::int64_t frames,
                   int channels) {
  Placement placement = placeRun(settings, devices);
  if (settings.method != "auto" || !fftBeatsFused(placement.device, bank, frames * channels) ||
      !whyNoFft(placement.device).empty())
    return placement;
  return place(infosOf(kMethods), {settings.device, "fft"}, devices);
}

}  // namespace ks::filter
