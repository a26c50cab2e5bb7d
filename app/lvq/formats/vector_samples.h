#pragma once

#include "app/io/reading.h"
#include "gpu/lvq/dataset.h"
#include "gpu/runtime/sample.h"

namespace ks::app {

/// The first is the default. `fashion` is listed only when it is installed.
std::span<const SampleInfo> vectorSamples();

/// Whether `makeVectorSample` knows the name, even if the sample is not installed.
bool isVectorSample(std::string_view name);

/// The same rows every time. Throws UsageError for an unknown name, and Error, naming the package, for a
/// sample that is not installed.
lvq::Dataset makeVectorSample(std::string_view name, Reading& reading);

}  // namespace ks::app
