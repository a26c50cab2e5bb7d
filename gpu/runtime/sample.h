#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ks {

/// A built-in, generated input.
struct SampleInfo {
  std::string_view name;  ///< as `--sample` takes it
  std::string_view title;
};

/// The names, joined by commas.
std::string sampleNames(std::span<const SampleInfo> samples);

/// The index of the sample of that name. Throws UsageError if there is none.
std::size_t findSample(std::span<const SampleInfo> samples, std::string_view name);

}  // namespace ks
