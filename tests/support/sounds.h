#pragma once

#include <numbers>
#include <span>

#include "gpu/filter/bank_spec.h"
#include "gpu/filter/signal.h"

// Sounds in which a click shows, and ways to look for one.

namespace ks::test {

inline constexpr double kToneHz = 1000;
inline constexpr double kToneLevel = 0.5;

/// A sine at kToneHz, the same in every channel.
inline std::shared_ptr<const filter::Signal> tone(int sampleRate, int channels, double seconds,
                                                  double hertz = kToneHz) {
  std::vector<float> samples(std::llround(seconds * sampleRate));
  for (std::int64_t frame = 0; frame < std::ssize(samples); ++frame) {
    const double turns = hertz * static_cast<double>(frame) / sampleRate;
    samples[frame] = static_cast<float>(kToneLevel * std::sin(2 * std::numbers::pi * turns));
  }
  return std::make_shared<const filter::Signal>(
      filter::Signal{"tone", sampleRate, std::vector(channels, samples)});
}

/// Every band and both remainders at one gain.
inline filter::Gains allAt(double decibels) {
  return {std::vector<filter::Gain>(filter::kMaxBands, {decibels}), {decibels}, {decibels}};
}

inline std::vector<float> channelOf(std::span<const float> interleaved, int channel, int channels = 2) {
  std::vector<float> samples;
  for (std::size_t at = channel; at < interleaved.size(); at += channels) samples.push_back(interleaved[at]);
  return samples;
}

inline float peakOf(std::span<const float> samples) {
  float peak = 0;
  for (const float sample : samples) peak = std::max(peak, std::abs(sample));
  return peak;
}

/// NaN, if any sample is.
inline float largestDifference(std::span<const float> a, std::span<const float> b) {
  float largest = a.size() == b.size() ? 0 : INFINITY;
  for (std::size_t at = 0; at < std::min(a.size(), b.size()); ++at) {
    const float difference = std::abs(a[at] - b[at]);
    if (std::isnan(difference) || difference > largest) largest = difference;
  }
  return largest;
}

/// A steady tone follows from its last two samples. This is the most by which that fails, at 48 kHz: 0.065
/// for a cut at a zero crossing and 0.5 for one at a crest, but under 0.003 for a fade.
inline double worstClick(std::span<const float> samples) {
  const double twiceCosine = 2 * std::cos(2 * std::numbers::pi * kToneHz / 48000);
  double worst = 0;
  for (std::size_t at = 2; at < samples.size(); ++at)
    worst = std::max(worst, std::abs(samples[at] - twiceCosine * samples[at - 1] + samples[at - 2]));
  return worst;
}

inline constexpr double kFaintestClick = 0.004;

}  // namespace ks::test
