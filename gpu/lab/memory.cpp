#include "gpu/lab/memory.h"

#include <chrono>
#include <fstream>

#ifdef __linux__
#include <unistd.h>
#endif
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
#ifdef __linux__
  std::size_t mapped = 0;
  std::size_t resident = 0;
  if (std::ifstream("/proc/self/statm") >> mapped >> resident)
    reading.residentBytes = resident * sysconf(_SC_PAGESIZE);
#endif
#ifdef KS_WITH_CUDA
  if (device.backend == Backend::Cuda) reading.cardFreeBytes = cuda::freeBytesOf(device);
#endif
  return reading;
}

}  // namespace ks::lab
