#pragma once

#include <optional>

#include "gpu/runtime/device.h"

namespace ks::cuda {

/// Fills in `devices.cards`, or `devices.whyNoCard`.
void probeCards(DeviceList& devices);

/// Nothing if the card no longer answers.
std::optional<std::size_t> freeBytesOf(const Device& card) noexcept;

}  // namespace ks::cuda
