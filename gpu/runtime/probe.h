#pragma once

#include "gpu/runtime/device.h"

namespace ks {

Device probeCpu();

/// Starts CUDA and runs a tiny kernel on each card. This can take a second, so keep it off the GUI thread.
DeviceList probeDevices();

}  // namespace ks
