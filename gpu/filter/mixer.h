#pragma once

#include <functional>

#include "gpu/filter/engine.h"

namespace ks::filter {

struct Mix {
  std::vector<double> gains;  ///< a factor for each band
  std::function<void(std::span<const float> interleaved)>
      write;  ///< receives the frames in order; may be empty

  /// Receives each band on its own, with its gain; may be empty.
  std::function<void(int band, std::span<const float> interleaved)> writeBand;
};

/// Sums the bands of each chunk, with their gains.
class Mixer {
 public:
  Mixer(Context& context, Mix mix, int channels, std::int64_t chunkFrames);

  /// Call after `engine` has filtered `frames` of `channel`, whose bands it numbers from `firstBand`. The
  /// last channel writes the chunk out.
  void add(Engine& engine, int channel, std::int64_t frames, int firstBand = 0);

 private:
  Context& context_;
  Mix mix_;
  int channels_;
  HostBuffer<float> band_;
  HostBuffer<float> interleaved_;
  HostBuffer<float> apart_;  ///< the same for each band, if they are written
};

}  // namespace ks::filter
