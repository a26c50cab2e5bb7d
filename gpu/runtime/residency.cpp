#include "gpu/runtime/residency.h"

#include <algorithm>

#include "gpu/runtime/portable.h"

namespace ks {

int residentBlocks(const ProcessorLimits& limits, int threads, std::size_t sharedBytes) {
  const int sharedUnit = limits.reservedSharedBytes > 0 ? 128 : 256;
  const int shared = std::max(static_cast<int>(sharedBytes) + limits.reservedSharedBytes, 1);
  return std::min({limits.blocks, limits.threads / roundUp(threads, kWarpSize),
                   limits.sharedBytes / roundUp(shared, sharedUnit)});
}

WarpPacking::WarpPacking(const ProcessorLimits& limits, std::size_t scratchBytes) {
  for (int warps = 1; warps <= kMostPerBlock; ++warps) {
    const int blocks =
        std::min(kMostResident / warps, residentBlocks(limits, warps * kWarpSize, warps * scratchBytes));
    if (blocks * warps <= resident) continue;
    perBlock = warps;
    resident = blocks * warps;
  }
}

}  // namespace ks
