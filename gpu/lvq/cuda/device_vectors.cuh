#pragma once

#include "gpu/lvq/cuda/vectors.cuh"
#include "gpu/runtime/cuda/stream.h"

namespace ks::lvq {

inline constexpr int kThreads = 256;
inline constexpr int kWarps = kThreads / kWarpSize;

inline Shape warpForEach(int count) {
  return {divideUp(count, kWarps), kThreads};
}

/// Owns Vectors.
class DeviceVectors : public Vectors {
 public:
  DeviceVectors(Context& context, std::string_view name, int rows, int width);

  /// From rows without padding, times `factor`. Waits for the stream.
  template <class Value>
  void upload(Context& context, cuda::Stream& stream, const Name& name, std::span<const Value> packed,
              float factor = 1) const;

  /// To rows without padding, by way of `room`. Waits for the stream.
  void download(cuda::Stream& stream, const Name& name, std::span<float> room, std::span<float> packed) const;

  /// Brings the half-precision copies and the extents up to date.
  void round(cuda::Stream& stream, const Name& name) const;

  std::size_t size() const { return values_.size(); }
  double bytes() const { return static_cast<double>(size() * sizeof(float)); }

 private:
  int width_;
  DeviceBuffer<float> values_;
  DeviceBuffer<__half> rounded_;
  DeviceBuffer<Extent> extents_;
};

}  // namespace ks::lvq
