#include "gpu/lab/occupancy.h"

#include "gpu/runtime/portable.h"

namespace ks::lab {

Occupancy occupancyOf(const Device& card, const Shape& shape, const Footprint& footprint) {
  // Registers go to a warp in units of 256, from one of the multiprocessor's four quarters. Shared memory
  // goes to a block in units of 128 bytes on the cards that reserve some of it, and of 256 on older ones.
  constexpr int kRegisterUnit = 256;
  constexpr int kQuarters = 4;
  const ProcessorLimits& limits = card.limits;
  const int sharedUnit = limits.reservedSharedBytes > 0 ? 128 : 256;

  const int warps = divideUp(shape.threads, kWarpSize);
  const int warpRegisters = roundUp(std::max(footprint.registers, 1) * kWarpSize, kRegisterUnit);
  const int shared =
      static_cast<int>(shape.sharedBytes) + footprint.staticSharedBytes + limits.reservedSharedBytes;
  Occupancy result{.byThreads = limits.threads / kWarpSize / warps,
                   .byBlocks = limits.blocks,
                   .byRegisters = limits.registers / kQuarters / warpRegisters * kQuarters / warps,
                   .bySharedMemory = limits.sharedBytes / roundUp(std::max(shared, 1), sharedUnit)};

  const std::array fits{result.byThreads, result.byBlocks, result.byRegisters, result.bySharedMemory};
  const auto least = std::ranges::min_element(fits);
  result.blocks = *least;
  result.limit = static_cast<Occupancy::Limit>(least - fits.begin());
  result.warps = result.blocks * warps;
  result.mostWarps = limits.threads / kWarpSize;
  result.waves = static_cast<double>(shape.blocks) / std::max(1, result.blocks * card.processors);
  result.busyLanes = 1.0 * shape.threads / (warps * kWarpSize);
  return result;
}

}  // namespace ks::lab
