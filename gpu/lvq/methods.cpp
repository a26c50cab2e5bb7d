#include "gpu/lvq/methods.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ks::lvq {

const Registry<EngineFactory>& methods() {
  // clang-format off
  static const Registry<EngineFactory> kMethods{
      {{"fused", Backend::Cuda, "Tensor cores multiply tiles of samples and prototypes, and the same kernel picks the nearest."},
       KS_CUDA_FACTORY(makeCudaFused)},
      {{"batched", Backend::Cuda, "The data stays on the card, and one thread sums each pair's distance."},
       KS_CUDA_FACTORY(makeBatched)},
      {{"pairwise", Backend::Cuda, "The usual first attempt: allocate, upload, launch twice and read back, for every pair.",
        {}, {.mostPairs = 6'400}}, KS_CUDA_FACTORY(makePairwise)},
      {{"fused", Backend::Cpu, "Every core multiplies tiles of samples and prototypes in vector registers, and picks the nearest.",
        {}, {.oneCoreSummary = "One core multiplies tiles of samples and prototypes in vector registers, and picks the nearest."}},
       KS_CPU_FACTORY(makeCpuFused)},
      {{"reference", Backend::Cpu, "The definition: plain loops in double precision, on one core.",
        {}, {.reference = true}}, KS_CPU_FACTORY(makeReference)},
  };
  // clang-format on
  return kMethods;
}

void validateSettings(const Settings& settings, const Recipe& recipe) {
  validate(infosOf(methods()), allParameters(), settings);
  if (kFolds.in(settings.values) == 1) throw UsageError("folds must be at least 2, or 0 for none");
  const auto takes = [](Algorithm algorithm, std::string_view name) {
    return std::ranges::any_of(parametersOf(algorithm),
                               [name](const Parameter* known) { return known->name == name; });
  };
  for (const auto& [name, value] : settings.values) {
    if (takes(recipe.algorithm, name)) continue;
    std::vector<std::string_view> owners;
    for (int index = 0; index < std::ssize(algorithms()); ++index) {
      if (takes(static_cast<Algorithm>(index), name)) owners.push_back(algorithms()[index].name);
    }
    throw UsageError(fmt::format("{} applies only with algorithm {}", name, fmt::join(owners, ", ")));
  }
}

Placement placeRun(const Dataset& dataset, const Settings& settings, const DeviceList& devices) {
  const std::vector<MethodInfo> infos = infosOf(methods());
  Placement placement = place(infos, settings, devices);
  // A card holds each value in single and in half precision, in rows padded to a warp's width.
  const double bytes = 6.0 * dataset.rows() * roundUp(dataset.schema.features, kWarpSize);
  if (settings.device.kind == DeviceChoice::Kind::Auto && placement.device.backend == Backend::Cuda &&
      bytes > 0.8 * static_cast<double>(placement.device.memoryBytes)) {
    fallBackToCpu(placement, infos, devices,
                  fmt::format("The samples need {:.1f} GB, which this card cannot spare", bytes / 1e9));
  }
  return placement;
}

}  // namespace ks::lvq
