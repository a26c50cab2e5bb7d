#include <algorithm>
#include <cstdint>

#include "gpu/runtime/cuda/copy_kernel.h"

namespace ks::cuda {
namespace {

constexpr int kThreads = 512;
constexpr int kWordsInFlight = 4;

template <class Word>
__device__ void copyWords(const Parcel& parcel, unsigned blocks) {
  const auto* from = static_cast<const Word*>(parcel.from);
  auto* to = static_cast<Word*>(parcel.to);
  const std::size_t count = parcel.bytes / sizeof(Word);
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
  if (const std::size_t byte = count * sizeof(Word) + thread; byte < parcel.bytes)
    static_cast<char*>(parcel.to)[byte] = from != nullptr ? static_cast<const char*>(parcel.from)[byte] : 0;
}

/// A thread for each launch, since the stamps of neighbouring launches lie side by side.
__device__ void report(const Errand& errand) {
  const int entry = errand.firstEntry + static_cast<int>(threadIdx.x);
  if (entry >= errand.ownEntry) return;
  const Stamps::Nanoseconds* column = errand.stamps + Stamps::placeOf(entry);
  const Stamps::Nanoseconds start = column[0];
  Stamps::Nanoseconds end = 0;
#pragma unroll
  for (std::size_t line = 1; line <= Stamps::kEnds; ++line) end = max(end, column[line * Stamps::kPerLine]);
  errand.times[entry] = start;
  errand.times[Errand::kColumns + entry] = end;
}

/// A block beyond the parcel's runs the errand.
__global__ void __launch_bounds__(kThreads) copyBytes(Parcel parcel, unsigned blocks, Errand errand) {
  if (blockIdx.x == blocks) return report(errand);
  const Stamps::Nanoseconds start = cardTime();
  const auto both =
      reinterpret_cast<std::uintptr_t>(parcel.to) | reinterpret_cast<std::uintptr_t>(parcel.from);
  if (both % sizeof(uint4) == 0) {
    copyWords<uint4>(parcel, blocks);
  } else if (both % sizeof(unsigned) == 0) {
    copyWords<unsigned>(parcel, blocks);
  } else {
    copyWords<char>(parcel, blocks);
  }
  __syncthreads();
  if (errand.times == nullptr || threadIdx.x != 0) return;
  errand.times[(1 + blockIdx.x) * Errand::kColumns + errand.ownEntry] = cardTime();
  if (blockIdx.x == 0) errand.times[errand.ownEntry] = start;
}

}  // namespace

int Parcel::blocks() const {
  return static_cast<int>(std::clamp<std::size_t>(bytes / (kThreads * sizeof(uint4)), 1, kMostBlocks));
}

cudaError_t launchCopy(cudaStream_t stream, const Parcel& parcel, const Errand& errand) {
  static_assert(Errand::kColumns <= kThreads);
  Parcel ownParcel = parcel;
  Errand ownErrand = errand;
  auto blocks = static_cast<unsigned>(parcel.blocks());
  void* arguments[] = {&ownParcel, &blocks, &ownErrand};
  return cudaLaunchKernel(reinterpret_cast<const void*>(copyBytes),
                          blocks + (errand.firstEntry < errand.ownEntry ? 1 : 0), kThreads, arguments, 0,
                          stream);
}

}  // namespace ks::cuda
