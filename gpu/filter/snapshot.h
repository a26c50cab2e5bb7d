#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/filter/bank.h"
#include "gpu/filter/signal.h"

namespace ks::filter {

/// The lowest and highest sample of a run of frames, over all channels. It starts empty, with low above high.
struct Extent {
  float low = INFINITY;
  float high = -INFINITY;

  bool empty() const { return low > high; }
  void include(float otherLow, float otherHigh) {
    low = std::min(low, otherLow);
    high = std::max(high, otherHigh);
  }
};

struct Curve {
  std::vector<double> hertz;
  std::vector<double> decibels;
};

/// The frequency weightings of IEC 61672-1. Z is flat.
enum class Weighting { Z, A, C };

/// Welch's average over all channels. Bin k lies at k·binHz, and the bins sum to the mean square.
struct PowerSpectrum {
  double binHz = 0;
  std::vector<double> power;
};

/// The part of a signal to analyse, and how finely its waveforms are kept.
struct Scope {
  std::optional<Range> range;  ///< none for all of it; the filters see the audio around it too
  int bins = 0;  ///< the most in a waveform, 0 for the default; with enough, each holds one frame
};

/// What is known before any audio is read. The level, the waveform and the excerpt are only carried by stored
/// files: a Snapshot gathers its own.
struct Overview {
  Bank bank;
  std::int64_t frames = 0;
  int channels = 0;
  double levelDb = kSilenceDb;
  std::int64_t binFrames = 1;  ///< the frames in each Extent of every waveform
  std::vector<Extent> waveform;
  Range excerpt;
  std::int64_t first = 0;  ///< the `frames` that are analysed start here in the signal, and so does bin 0

  Range range() const { return {first, frames}; }
  std::int64_t bins() const { return (frames + binFrames - 1) / binFrames; }
};

/// A band against the double-precision reference, over all channels of the excerpt.
struct Comparison {
  double referenceMs = 0;
  double summedDifference = 0;
  double largestDifference = 0;
};

struct BandResult {
  double levelDb = kSilenceDb;  ///< of the part filtered so far
  double deviceMs = 0;          ///< this band's own kernels; work shared between bands is not included
  std::vector<Extent> waveform;
  std::optional<Comparison> comparison;  ///< once the whole excerpt has been compared
  double peakDb = kSilenceDb;            ///< the largest sample so far
  std::vector<float> power;  ///< the mean square over all channels, for each Extent of the waveform
};

/// The input and the bands once more, behind a weighting filter.
struct Weighted {
  Weighting weighting = Weighting::Z;
  BandResult input;
  std::vector<BandResult> bands;
};

/// In dBFS.
struct Level {
  double leqDb = kSilenceDb;
  double peakDb = kSilenceDb;
};

/// What a sound level meter on one channel would read.
struct ChannelLevels {
  Level total;                   ///< behind the weighting
  std::vector<Level> bands;      ///< likewise
  Level flat;                    ///< without the weighting
  double rmsDb = kSilenceDb;     ///< the RMS of the samples as they are
  double offset = 0;             ///< which the other levels leave out; the largest, if it varies
  std::int64_t atFullScale = 0;  ///< samples
};

/// For the time weightings of IEC 61672-1, of 125 ms and 1 s.
template <class Value>
using FastAndSlow = std::array<Value, 2>;
inline constexpr int kFast = 0;
inline constexpr int kSlow = 1;

/// Of a time-weighted level, in dBFS: its highest, and those that it exceeds for 10, 50 and 90% of the time.
struct LevelStatistics {
  double maxDb = kSilenceDb;
  double l10Db = kSilenceDb;
  double l50Db = kSilenceDb;
  double l90Db = kSilenceDb;
};

struct MeterReading {
  Range range;  ///< counted from the overview's first frame
  double leqDb = kSilenceDb;
  FastAndSlow<LevelStatistics> statistics;
};

struct MeterLog {
  MeterReading whole;
  std::vector<MeterReading> intervals;  ///< if they were asked for; they are not stored
};

/// The level of the input over time, behind the frequency weighting.
struct LevelHistory {
  std::vector<MeterLog> logs;  ///< of each channel, and if there are several, of their mean power
  std::int64_t pointFrames = 1;
  FastAndSlow<std::vector<Extent>> curves;  ///< the lowest and highest level of every `pointFrames`, in dBFS

  const MeterLog& of(std::optional<int> channel) const { return channel ? logs.at(*channel) : logs.back(); }
};

struct Snapshot {
  std::shared_ptr<const Overview> overview;
  std::vector<BandResult> bands;
  bool filtered = false;             ///< the levels cover the whole signal
  double sharedMs = 0;               ///< kernels that serve all bands, such as the forward transform
  BandResult input;                  ///< the unfiltered signal
  std::optional<Weighted> weighted;  ///< for A and C
  Range excerpt;                     ///< on which the reference runs; known once `filtered`

  /// Known once `filtered`, if it was asked for. A stored run may lack it.
  std::shared_ptr<const LevelHistory> history;

  // These come after the levels, if they were asked for.
  std::shared_ptr<const PowerSpectrum> spectrum;  ///< of the input
  std::shared_ptr<const Bank> measured;           ///< what the engine made of an impulse, as taps

  /// The results above are over all channels, and leave the offsets out but for the input's waveform. A mix
  /// has none of these, nor has a run from a file that was stored without them.
  std::vector<ChannelLevels> channels;

  /// Of the samples as they are, over all channels.
  double rmsDb() const {
    double sum = 0;
    for (const ChannelLevels& channel : channels) sum += std::pow(10, channel.rmsDb / 10);
    return channels.empty() ? input.levelDb : powerToDb(sum / static_cast<double>(channels.size()));
  }

  /// The total and the bands of a channel from 0, or else over all of them.
  ChannelLevels levels(std::optional<int> channel) const {
    if (channel) return channels.at(*channel);
    const BandResult& heard = weighted ? weighted->input : input;
    ChannelLevels all{
        .total = {heard.levelDb, heard.peakDb}, .flat = {input.levelDb, input.peakDb}, .rmsDb = rmsDb()};
    for (const BandResult& band : weighted ? weighted->bands : bands)
      all.bands.push_back({band.levelDb, band.peakDb});
    return all;
  }
};

}  // namespace ks::filter
