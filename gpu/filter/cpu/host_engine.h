#pragma once

#include "gpu/filter/engine.h"

namespace ks::filter {

/// What the CPU rungs share: the chunk, its outputs and their bins. A rung adds `filter`.
class HostEngine : public Engine {
 public:
  std::int64_t chunkFrames() const final { return chunkFrames_; }

  /// Copies nothing: `channel` must live until `filter` has returned.
  void load(std::span<const float> channel, Range chunk) final;
  std::span<const Bin> summarise(std::int64_t binFrames) final;
  void read(int band, std::int64_t offset, std::span<float> samples) final;

 protected:
  HostEngine(Context& context, const Bank& bank, std::int64_t chunkFrames);

  Context& context() const { return context_; }
  const Bank& bank() const { return bank_; }
  std::span<const float> channel() const { return channel_; }
  Range chunk() const { return chunk_; }
  std::span<float> output(std::int64_t band) const {
    return outputs_.view(band * chunkFrames_, chunk_.count);
  }

 private:
  Context& context_;
  const Bank& bank_;
  std::int64_t chunkFrames_;
  HostBuffer<float> outputs_;
  HostBuffer<Bin> bins_;
  std::span<const float> channel_;
  Range chunk_;
};

}  // namespace ks::filter
