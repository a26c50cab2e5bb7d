#include <algorithm>
#include <cstdint>

#include "gpu/runtime/cuda/copy_kernel.h"

namespace ks::cuda {
namespace {

constexpr int kThreads = 512;
constexpr int kWordsInFlight = 4;

template <class Word>
__device__ void copyWords(const CopyRange& range, unsigned blocks) {
  const auto* from = static_cast<const Word*>(range.from);
  auto* to = static_cast<Word*>(range.to);
  const std::size_t count = range.bytes / sizeof(Word);
  const std::size_t threads = std::size_t{blocks} * kThreads;
  const std::size_t thread = blockIdx.x * kThreads + threadIdx.x;
  for (std::size_t first = thread; first < count; first += kWordsInFlight * threads) {
    Word words[kWordsInFlight] = {};
    for (int word = 0; word < kWordsInFlight; ++word) {
      if (from != nullptr && first + word * threads < count) words[word] = from[first + word * threads];
    }
    for (int word = 0; word < kWordsInFlight; ++word) {
      if (first + word * threads < count) to[first + word * threads] = words[word];
    }
  }
  if (const std::size_t byte = count * sizeof(Word) + thread; byte < range.bytes)
    static_cast<char*>(range.to)[byte] = from != nullptr ? static_cast<const char*>(range.from)[byte] : 0;
}

/// A thread for each launch, since the stamps of neighbouring launches lie side by side.
__device__ void reportStamps(const StampReport& report) {
  const int entry = report.firstEntry + static_cast<int>(threadIdx.x);
  if (entry >= report.ownEntry) return;
  const Stamps::Nanoseconds* column = report.stamps + Stamps::placeOf(entry);
  const Stamps::Nanoseconds start = column[0];
  Stamps::Nanoseconds end = 0;
#pragma unroll
  for (std::size_t line = 1; line <= Stamps::kEnds; ++line) end = max(end, column[line * Stamps::kPerLine]);
  report.times[entry] = start;
  report.times[StampReport::kColumns + entry] = end;
}

/// One block more than the copy needs reports the time stamps.
__global__ void __launch_bounds__(kThreads) copyBytes(CopyRange range, unsigned blocks, StampReport report) {
  if (blockIdx.x == blocks) return reportStamps(report);
  const Stamps::Nanoseconds start = cardTime();
  const auto both = reinterpret_cast<std::uintptr_t>(range.to) | reinterpret_cast<std::uintptr_t>(range.from);
  if (both % sizeof(uint4) == 0) {
    copyWords<uint4>(range, blocks);
  } else if (both % sizeof(unsigned) == 0) {
    copyWords<unsigned>(range, blocks);
  } else {
    copyWords<char>(range, blocks);
  }
  __syncthreads();
  if (report.times == nullptr || threadIdx.x != 0) return;
  report.times[(1 + blockIdx.x) * StampReport::kColumns + report.ownEntry] = cardTime();
  if (blockIdx.x == 0) report.times[report.ownEntry] = start;
}

}  // namespace

int CopyRange::blocks() const {
  return static_cast<int>(std::clamp<std::size_t>(bytes / (kThreads * sizeof(uint4)), 1, kMostBlocks));
}

cudaError_t launchCopy(cudaStream_t stream, const CopyRange& range, const StampReport& report) {
  static_assert(StampReport::kColumns <= kThreads);
  CopyRange ownRange = range;
  StampReport ownReport = report;
  auto blocks = static_cast<unsigned>(range.blocks());
  void* arguments[] = {&ownRange, &blocks, &ownReport};
  return cudaLaunchKernel(reinterpret_cast<const void*>(copyBytes),
                          blocks + (report.firstEntry < report.ownEntry ? 1 : 0), kThreads, arguments, 0,
                          stream);
}

}  // namespace ks::cuda
