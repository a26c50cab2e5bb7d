#pragma once

#include <cuda_runtime_api.h>

#include "gpu/runtime/device.h"

// Holding launches to a card's description, where that is smaller than the card. See `limited`.

namespace ks::cuda {

/// A stream whose kernels run on `card.processors` multiprocessors, or on the next number that the card can
/// set apart. Before CUDA 12.5 none can be set apart, and it has them all.
cudaStream_t createStream(const Device& card);

/// The least shared memory for a block, static and dynamic, at which a multiprocessor of the current card has
/// no room for more than `blocks`.
std::size_t sharedBytesToHoldOnly(int blocks);

}  // namespace ks::cuda
