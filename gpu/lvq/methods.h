#pragma once

#include "gpu/lvq/engine.h"
#include "gpu/runtime/method.h"

namespace ks::lvq {

/// The rungs of the search for the nearest prototype. They have no parameters: those belong to the
/// algorithms.
const Registry<EngineFactory>& methods();

/// Throws UsageError for settings that no machine could run, such as a parameter of another algorithm.
void validateSettings(const Settings& settings, const Recipe& recipe);

/// Picks the device and the row of `methods()`. On auto, data too large for the card goes to the CPU, with a
/// note.
Placement placeRun(const Dataset& dataset, const Settings& settings, const DeviceList& devices);

}  // namespace ks::lvq
