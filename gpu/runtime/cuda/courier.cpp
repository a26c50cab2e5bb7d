#include "gpu/runtime/cuda/courier.h"

#include <cstring>

#include "gpu/runtime/cuda/check.h"

namespace ks::cuda {
namespace {

/// Beside a larger copy, the copy engine's start and its events are small.
constexpr std::size_t kMostPinnedBytes = 4 << 20;
constexpr std::size_t kMostZeros = 1 << 20;  // the kernel has too few blocks to fill device memory quickly
constexpr std::size_t kTrayBytes = 1 << 20;
constexpr std::size_t kMostDownloads = 32;
constexpr std::size_t kAlignment = 128;

bool isPinned(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "examining a buffer");
  return attributes.type == cudaMemoryTypeHost && attributes.devicePointer == address;
}

}  // namespace

Courier::Courier(Context& context) : tray_(context, "tray for small copies", kTrayBytes) {
  downloads_.reserve(kMostDownloads);
  if (!isPinned(tray_.data())) throw Error("this card cannot reach pinned memory");
}

std::optional<Parcel> Courier::pack(const Parcel& wanted, Transfer transfer) {
  if (wanted.bytes > kMostPinnedBytes) return std::nullopt;
  if (transfer == Transfer::None) return wanted.bytes <= kMostZeros ? std::optional(wanted) : std::nullopt;
  if (isPinned(transfer == Transfer::ToCard ? wanted.from : wanted.to)) return wanted;
  if (used_ + wanted.bytes > kTrayBytes || downloads_.size() == kMostDownloads) return std::nullopt;

  char* place = tray_.data() + used_;
  used_ += roundUp(wanted.bytes, kAlignment);
  if (transfer == Transfer::ToCard)
    return Parcel{wanted.to, std::memcpy(place, wanted.from, wanted.bytes), wanted.bytes};
  downloads_.push_back({wanted.to, place, wanted.bytes});
  return Parcel{place, wanted.from, wanted.bytes};
}

void Courier::deliver() {
  for (const Parcel& parcel : downloads_) std::memcpy(parcel.to, parcel.from, parcel.bytes);
  downloads_.clear();
  used_ = 0;
}

}  // namespace ks::cuda
