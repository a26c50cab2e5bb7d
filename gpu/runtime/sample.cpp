#include "gpu/runtime/sample.h"

#include <fmt/format.h>

#include "gpu/runtime/error.h"

namespace ks {

std::string sampleNames(std::span<const SampleInfo> samples) {
  std::string names;
  for (const SampleInfo& sample : samples) names.append(names.empty() ? "" : ", ").append(sample.name);
  return names;
}

std::size_t findSample(std::span<const SampleInfo> samples, std::string_view name) {
  for (std::size_t index = 0; index < samples.size(); ++index) {
    if (samples[index].name == name) return index;
  }
  throw UsageError(fmt::format("unknown sample '{}': use {}", name, sampleNames(samples)));
}

}  // namespace ks
