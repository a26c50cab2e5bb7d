#pragma once

#include "gpu/filter/excerpt_check.h"
#include "gpu/filter/mixer.h"

namespace ks::filter {

/// Takes a signal through an engine in bounded steps, and then compares an excerpt with the reference.
class Analysis {
 public:
  struct Options {
    bool check = false;
    std::optional<Mix> mix;
    std::int64_t chunkFrames = 0;  ///< as in Sizing
    Weighting weighting = Weighting::Z;
  };

  /// `context` and `signal` must outlive the analysis.
  Analysis(Context& context, const Signal& signal, std::shared_ptr<const Overview> overview,
           EngineFactory& make, Options options);

  void step();
  bool filtered() const { return snapshot_.filtered; }
  bool finished() const { return filtered() && (!check_ || check_->finished()); }

  /// Of the filtering until that is done, and then of the check.
  double progress() const;
  const Snapshot& snapshot() const { return snapshot_; }

  /// On damage that a streamed signal has shown. Ask once `filtered`.
  std::vector<std::string> warnings() const { return {}; }

 private:
  void filterChunk();
  void gatherBins(Range chunk);

  Context& context_;
  const Signal& signal_;
  Snapshot snapshot_;
  std::unique_ptr<Engine> engine_;
  std::optional<ExcerptCheck> check_;
  std::optional<Mixer> mixer_;
  std::vector<double> energies_;
  std::int64_t samplesDone_ = 0;
  std::int64_t nextFrame_ = 0;
  int nextChannel_ = 0;
};

}  // namespace ks::filter
