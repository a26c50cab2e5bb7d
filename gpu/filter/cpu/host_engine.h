#pragma once

#include "gpu/filter/layout.h"

namespace ks::filter {

/// What the CPU rungs share: the chunk, its outputs and their bins. A rung adds `filter`.
class HostEngine : public Engine {
 public:
  std::int64_t chunkFrames() const final { return layout_.chunkFrames; }
  int channelsAtOnce() const final { return layout_.channels; }
  int halo() const final { return layout_.halo; }

  /// These copy nothing: the audio must live until `filter` has returned.
  void feed(const Feed& feed) final;

  std::span<const Bin> summarise(std::int64_t binFrames) override;
  void read(int band, std::int64_t offset, std::span<float> samples) final;

 protected:
  HostEngine(Context& context, const Bank& bank, const Layout& layout);
  HostEngine(Context& context, const Bank& bank, std::int64_t chunkFrames)
      : HostEngine(context, bank, Layout(chunkFrames, 0)) {}

  Context& context() const { return context_; }
  const Bank& bank() const { return bank_; }
  const Layout& layout() const { return layout_; }
  const Feed& fed() const { return feed_; }
  std::span<const float> channel() const { return feed_.channel; }
  Range chunk() const { return feed_.chunk; }
  std::span<float> output(std::int64_t band) const {
    return outputs_.view(band * chunkFrames(), chunk().count);
  }
  std::span<Bin> bins(const Binning& binning) const { return bins_.view(0, binning.count() * bank_.size()); }

 private:
  Context& context_;
  const Bank& bank_;
  Layout layout_;
  HostBuffer<float> outputs_;
  HostBuffer<Bin> bins_;
  Feed feed_;
};

}  // namespace ks::filter
