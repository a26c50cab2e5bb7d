#pragma once

#include "gpu/runtime/device.h"

namespace ks::lab {

/// The best rates that short loops of one kind each reached on a device. A rate that does not apply is 0.
struct Ceilings {
  Device device;

  // Bytes a second, read and written together, with all cores or multiprocessors at work.
  double memory = 0;
  double cache = 0;       ///< from a card's L2 cache, or the cores' own caches
  double firstCache = 0;  ///< from the L1 caches, which on a card are also the shared memory

  // Bytes a second between a card and pinned memory.
  double toCard = 0;
  double fromCard = 0;

  // Operations a second, where a multiply-add is two.
  double singlePrecision = 0;
  double doublePrecision = 0;
  double tensor = 0;   ///< a card's tensor cores, on half precision
  double oneCore = 0;  ///< one CPU core's vector instructions, in single precision
  double scalar = 0;   ///< one CPU core, one number at a time
};

/// A disturbance only ever lowers a rate. So where one is below another that it cannot be below, as single
/// precision below double, it is the one that is wrong, and becomes 0.
Ceilings withoutContradictions(Ceilings ceilings);
bool contradicts(const Ceilings& ceilings);  ///< itself

/// The higher of each rate.
Ceilings bestOf(Ceilings one, const Ceilings& other);

}  // namespace ks::lab
