#pragma once

#include <optional>

#include "gpu/filter/layout.h"
#include "gpu/runtime/cuda/stream.h"

namespace ks::filter {

/// What the CUDA rungs share: the input window, the outputs and their bins. A rung adds `filter`.
///
/// The window is padded with silence and the chunk is a whole number of a rung's tiles, so no filter kernel
/// needs to check its bounds. There are two windows: the next chunk is copied to one while the other is
/// filtered.
class DeviceEngine : public Engine {
 public:
  std::int64_t chunkFrames() const final { return layout_.chunkFrames; }
  int channelsAtOnce() const final { return layout_.channels; }
  int halo() const final { return layout_.halo; }
  void feed(const Feed& feed) final;
  void prefetch(const Feed& feed) final;
  std::span<const Bin> summarise(std::int64_t binFrames) override;
  void read(int band, std::int64_t offset, std::span<float> samples) final;

 protected:
  DeviceEngine(Context& context, const Bank& bank, const Layout& layout);

  Context& context() const { return context_; }
  const Bank& bank() const { return bank_; }
  const Layout& layout() const { return layout_; }
  cuda::Stream& stream() { return stream_; }
  const Feed& fed() const { return feed_; }
  std::int64_t loadedFrames() const { return feed_.chunk.count; }

  /// The chunk's first frame. A kernel may read from `halo` before it to `halo` past `chunkFrames()`.
  const float* input(int channel = 0) const { return windows_.data() + row(front_, channel) + layout_.halo; }
  float* output(int band) const { return outputs_.data() + band * chunkFrames(); }
  Bin* bins() const { return bins_.data(); }
  std::span<const Bin> downloadBins(const Binning& binning);

  //! @card "upload filters" cuda
  //! Copies the bands' taps or spectra to the card, once for the whole run.
  /// Puts constants on the device, and waits.
  template <class Values>
  auto uploadConstants(std::string_view name, const Values& values) {
    DeviceBuffer<typename Values::value_type> buffer(context_, name, values.size());
    stream_.upload("upload filters", values, buffer.view());
    stream_.finish();
    return buffer;
  }

 private:
  /// Fills the back window. It is `aside` if kernels may run meanwhile.
  void send(const Feed& feed, bool aside);

  std::int64_t rowFrames() const { return layout_.chunkFrames + std::int64_t{2} * layout_.halo; }
  std::int64_t row(int window, int channel) const {
    return (window * layout_.channels + channel) * rowFrames();
  }

  Context& context_;
  const Bank& bank_;
  Layout layout_;
  Feed feed_;
  std::optional<Feed> prefetched_;
  int front_ = 0;
  DeviceBuffer<float> windows_;
  DeviceBuffer<float> outputs_;
  DeviceBuffer<Bin> bins_;
  PinnedBuffer<Bin> hostBins_;
  cuda::Stream copies_;
  cuda::Stream stream_;
};

/// Shortens the chunks, whether chosen or `preferred`, to so many frames for each multiprocessor. A desktop
/// resets a card that one launch keeps from the display for two seconds.
Sizing withBriefLaunches(Sizing sizing, std::int64_t preferred, const Device& card,
                         double framesForProcessor);

}  // namespace ks::filter
