#include "gpu/runtime/cuda/small_copies.h"

#include <cstring>

#include "gpu/runtime/cuda/check.h"

namespace ks::cuda {
namespace {

/// Beside a larger copy, the copy engine's start and its events are small.
constexpr std::size_t kMostPinnedBytes = 4 << 20;
constexpr std::size_t kMostZeros = 1 << 20;  // the kernel has too few blocks to fill device memory quickly
constexpr std::size_t kStagingBytes = 1 << 20;
constexpr std::size_t kMostDownloads = 32;
constexpr std::size_t kAlignment = 128;

bool isPinned(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "examining a buffer");
  return attributes.type == cudaMemoryTypeHost && attributes.devicePointer == address;
}

}  // namespace

SmallCopies::SmallCopies(Context& context) : staging_(context, "tray for small copies", kStagingBytes) {
  downloads_.reserve(kMostDownloads);
  if (!isPinned(staging_.data())) throw Error("this card cannot reach pinned memory");
}

std::optional<CopyRange> SmallCopies::prepare(const CopyRange& wanted, Transfer transfer) {
  if (wanted.bytes > kMostPinnedBytes) return std::nullopt;
  if (transfer == Transfer::None) return wanted.bytes <= kMostZeros ? std::optional(wanted) : std::nullopt;
  if (isPinned(transfer == Transfer::ToCard ? wanted.from : wanted.to)) return wanted;
  if (used_ + wanted.bytes > kStagingBytes || downloads_.size() == kMostDownloads) return std::nullopt;

  char* place = staging_.data() + used_;
  used_ += roundUp(wanted.bytes, kAlignment);
  if (transfer == Transfer::ToCard)
    return CopyRange{wanted.to, std::memcpy(place, wanted.from, wanted.bytes), wanted.bytes};
  downloads_.push_back({wanted.to, place, wanted.bytes});
  return CopyRange{place, wanted.from, wanted.bytes};
}

void SmallCopies::finishDownloads() {
  for (const CopyRange& range : downloads_) std::memcpy(range.to, range.from, range.bytes);
  downloads_.clear();
  used_ = 0;
}

}  // namespace ks::cuda
