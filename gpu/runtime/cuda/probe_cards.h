#pragma once

#include "gpu/runtime/device.h"

namespace ks::cuda {

/// Fills in `devices.cards`, or `devices.whyNoCard`.
void probeCards(DeviceList& devices);

}  // namespace ks::cuda
