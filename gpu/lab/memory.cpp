#include "gpu/lab/memory.h"

#include <chrono>

#include "gpu/platform/platform.h"

#ifdef KS_WITH_CUDA
#include "gpu/runtime/cuda/probe_cards.h"
#endif

namespace ks::lab {

std::size_t MemoryReading::bytesOf(Memory kind) const {
  std::size_t bytes = 0;
  for (const Ledger::Entry& buffer : buffers) bytes += buffer.kind == kind ? buffer.bytes : 0;
  return bytes;
}

MemoryReading readMemory(const Ledger& ledger, [[maybe_unused]] const Device& device) {
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  MemoryReading reading{now.count(), ledger.entries()};
  reading.residentBytes = platform::residentBytes();
#ifdef KS_WITH_CUDA
  if (device.backend == Backend::Cuda) reading.cardFreeBytes = cuda::freeBytesOf(device);
#endif
  return reading;
}

}  // namespace ks::lab
