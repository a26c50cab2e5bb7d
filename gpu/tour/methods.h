#pragma once

#include "gpu/runtime/method.h"
#include "gpu/tour/engine.h"

namespace ks::tour {

const Registry<EngineFactory>& methods();

/// Throws UsageError for settings that no machine could run.
void validateSettings(const Settings& settings);

/// Picks the device and the row of `methods()`. A problem too large for shared memory goes to the CPU, with a
/// note.
Placement placeRun(const Problem& problem, const Settings& settings, const DeviceList& devices);

}  // namespace ks::tour
