#pragma once

#include <cuda_runtime.h>

#include "gpu/runtime/cuda/stamp.cuh"

namespace ks::cuda {

/// Bytes for a kernel to copy. Either end may be pinned memory, which a card can reach by itself.
struct CopyRange {
  static constexpr int kMostBlocks = 16;  ///< enough to fill the bus, and leaves most of a large card free

  void* to = nullptr;
  const void* from = nullptr;  ///< null to write zeros
  std::size_t bytes = 0;

  int blocks() const;
};

/// What a copy's kernel tells the host on the side: its own times, and those of the launches before it.
struct StampReport {
  static constexpr int kColumns = 256;

  /// Pinned, with a column for each entry of the log. Row 0 has the starts, and row 1 the ends; a copy has an
  /// end for each of its blocks. Null if nothing is timed.
  Stamps::Nanoseconds* times = nullptr;
  const Stamps::Nanoseconds* stamps = nullptr;  ///< on the card
  int firstEntry = 0;                           ///< that the host has not been told of
  int ownEntry = 0;
};

cudaError_t launchCopy(cudaStream_t stream, const CopyRange& range, const StampReport& report);

}  // namespace ks::cuda
