#pragma once

#include <optional>

#include "gpu/runtime/device.h"
#include "gpu/runtime/ledger.h"

namespace ks::lab {

/// The ledger at one moment, beside what the system and the driver say.
struct MemoryReading {
  double seconds = 0;  ///< on a steady clock that all readings share
  std::vector<Ledger::Entry> buffers;
  std::optional<std::size_t> residentBytes;  ///< of the process, where the system tells
  std::optional<std::size_t> cardFreeBytes;  ///< other programs take from it too

  std::size_t bytesOf(Memory kind) const;
};

/// How many buffers a run has allocated, and when.
struct AllocationCounts {
  std::int64_t steps = 0;  ///< that were not set-up
  std::int64_t inSteps = 0;
  std::int64_t inSetUp = 0;

  void add(const AllocationCounts& more) {
    steps += more.steps;
    inSteps += more.inSteps;
    inSetUp += more.inSetUp;
  }
};

/// Only a worker passes its `device`: for a card, that calls CUDA.
MemoryReading readMemory(const Ledger& ledger, const Device& device = {});

}  // namespace ks::lab
