#pragma once

#include "gpu/filter/engine.h"
#include "gpu/runtime/method.h"

namespace ks::filter {

const Registry<EngineFactory>& methods();

/// Throws UsageError for settings that no machine could run.
void validateSettings(const Settings& settings);

/// Picks the device and the row of `methods()`. `auto` takes the first method that the device can run.
Placement placeRun(const Settings& settings, const DeviceList& devices);

/// The same, but `auto` takes the method that should be fastest for this bank and this many samples.
Placement placeRun(const Settings& settings, const DeviceList& devices, const Bank& bank, std::int64_t frames,
                   int channels);

}  // namespace ks::filter
