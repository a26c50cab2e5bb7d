#pragma once

#include <optional>

#include "gpu/runtime/device.h"

namespace ks {

Device probeCpu();

bool builtWithCuda();

inline constexpr const char* kNoDriver = "no NVIDIA driver is installed";

/// Describes a card as a smaller one. Engines then size their work for that, and the runtime holds memory and
/// launches to it. `limits` is "MULTIPROCESSORS,MEMORY_MIB,SHARED_KIB", to which ",THREADS,BLOCKS" of one
/// multiprocessor may be added; any other text gives nothing.
std::optional<Device> limited(Device card, const std::string& limits);

/// Starts CUDA and runs a tiny kernel on each card. This can take a second, so keep it off the GUI thread.
/// The environment variable KERNELSCOPE_CARD_LIMITS, if it is set, is applied to each card with `limited`.
DeviceList probeDevices();

}  // namespace ks
