#pragma once

#include "gpu/filter/engine.h"
#include "gpu/runtime/cuda/stream.h"

namespace ks::filter {

/// What the CUDA rungs share: the input window, the outputs and their bins. A rung adds `filter`.
///
/// The window is padded with silence and the chunk is a whole number of a rung's tiles, so no filter kernel
/// needs to check its bounds.
class DeviceEngine : public Engine {
 public:
  std::int64_t chunkFrames() const final { return chunkFrames_; }
  void load(std::span<const float> channel, Range chunk) final;
  std::span<const Bin> summarise(std::int64_t binFrames) final;
  void read(int band, std::int64_t offset, std::span<float> samples) final;

 protected:
  DeviceEngine(Context& context, const Bank& bank, std::int64_t chunkFrames, int halo);

  const Bank& bank() const { return bank_; }
  cuda::Stream& stream() { return stream_; }
  std::int64_t loadedFrames() const { return chunk_.count; }

  /// The chunk's first frame. A kernel may read from `halo` before it to `halo` past `chunkFrames()`.
  const float* input() const { return window_.data() + halo_; }
  float* output(int band) const { return outputs_.data() + band * chunkFrames_; }

  /// Puts constants on the device, and waits.
  DeviceBuffer<float> uploadConstants(std::string_view name, std::span<const float> values);

 private:
  Context& context_;
  const Bank& bank_;
  std::int64_t chunkFrames_;
  int halo_;
  Range chunk_;
  DeviceBuffer<float> window_;
  DeviceBuffer<float> outputs_;
  DeviceBuffer<Bin> bins_;
  PinnedBuffer<Bin> hostBins_;
  cuda::Stream stream_;
};

}  // namespace ks::filter
