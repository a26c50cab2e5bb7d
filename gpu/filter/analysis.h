#pragma once

#include "gpu/filter/channel_meter.h"
#include "gpu/filter/dc_offset.h"
#include "gpu/filter/excerpt_check.h"
#include "gpu/filter/feeder.h"
#include "gpu/filter/history_meter.h"
#include "gpu/filter/level_accumulator.h"
#include "gpu/filter/mixer.h"

namespace ks::filter {

/// Takes the overview's range of a signal through an engine in bounded steps, and then compares an excerpt
/// with the reference.
class Analysis {
 public:
  struct Options {
    bool check = false;
    std::optional<Mix> mix;
    std::int64_t chunkFrames = 0;  ///< as in Sizing
    Weighting weighting = Weighting::Z;
    std::vector<Offset> offsets;  ///< of findOffsets, to take from each channel before all else
    std::optional<HistoryMeter::Options> history;  ///< not with a mix
  };

  /// `context` and `signal` must outlive the analysis.
  Analysis(Context& context, const Signal& signal, std::shared_ptr<const Overview> plan, EngineFactory& make,
           Options options);

  void step();
  bool filtered() const { return snapshot_.filtered; }
  bool finished() const { return filtered() && (!check_ || check_->finished()); }

  /// Of the filtering until that is done, and then of the check.
  double progress() const;
  const Snapshot& snapshot() const { return snapshot_; }

  /// As it is filtered: without the offsets.
  const Signal& signal() const { return centred_ ? *centred_ : signal_; }

  /// On damage that a streamed signal has shown. Ask once `filtered`.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  const Overview& overview() const { return *snapshot_.overview; }
  const Bank& bank() const { return weightedBank_ ? *weightedBank_ : overview().bank; }
  BandResult& result(int band);
  void filterChunk();
  void gather(const Feed& feed, std::span<const Timing> timings);
  void gatherInput(const Feed& feed, ChannelMeter* own);
  void captureExcerpt();

  Context& context_;
  const Signal& signal_;
  std::unique_ptr<const Signal> centred_;
  std::optional<SignalReader> rawReader_;  ///< with `centred_`, for what is told of the samples as they are
  Signal rawChunk_;
  Snapshot snapshot_;
  std::unique_ptr<const Bank> weightedBank_;  ///< the bands, the same behind the weighting, and that alone
  std::unique_ptr<Feeder> feeder_;            ///< outlives the engine, which may be copying from it
  std::unique_ptr<Engine> engine_;
  std::optional<ExcerptCheck> check_;
  std::optional<Mixer> mixer_;
  std::optional<HistoryMeter> history_;
  LevelAccumulator inputLevels_;
  std::vector<LevelAccumulator> bandLevels_;
  std::vector<ChannelMeter> channelMeters_;
  std::vector<Bin> inputBins_;
  std::vector<std::string> warnings_;
};

}  // namespace ks::filter
