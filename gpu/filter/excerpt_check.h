#pragma once

#include "gpu/filter/reference.h"
#include "gpu/filter/snapshot.h"

namespace ks::filter {

/// Keeps what an engine produced for the excerpt, and then compares it with the reference, a slice at a time.
class ExcerptCheck {
 public:
  ExcerptCheck(Context& context, const Signal& signal, const Overview& overview);

  /// Call after `engine` has filtered `chunk` of `channel`, whose bands it numbers from `firstBand`.
  void capture(Engine& engine, int channel, Range chunk, int firstBand = 0);

  /// Takes another excerpt of the same length. Call it before `capture`.
  void moveTo(Range excerpt) { excerpt_ = excerpt; }

  void step();
  bool finished() const { return channel_ == signal_.channelCount(); }
  double progress() const;
  const Comparison& comparison(int band) const { return comparisons_[band]; }

 private:
  std::span<float> captured(int band, int channel, Range range) const;

  Context& context_;
  const Signal& signal_;
  Range excerpt_;
  int halo_;
  SignalReader reader_;
  HostBuffer<float> input_;  ///< each channel of the excerpt, with its halo
  Reference reference_;
  HostBuffer<float> captured_;
  std::vector<Comparison> comparisons_;
  int channel_ = 0;
  std::int64_t framesDone_ = 0;  ///< of that channel's excerpt
};

}  // namespace ks::filter
