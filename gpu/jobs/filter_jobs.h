#pragma once

#include "gpu/filter/bank_spec.h"
#include "gpu/filter/design.h"
#include "gpu/filter/overview.h"
#include "gpu/filter/parameters.h"
#include "gpu/filter/signal.h"
#include "gpu/filter/snapshot.h"
#include "gpu/jobs/job.h"

namespace ks {

/// Split a signal into bands, and measure their levels. The results are filter::Snapshots.
struct FilterRequest {
  std::shared_ptr<const filter::Signal> signal;
  Settings settings;
  filter::BankSpec bank;
  bool watched = false;  ///< also make Snapshot::spectrum, unless the client `hasSpectrum`
  bool check = false;    ///< also compare an excerpt with the reference
  bool measure = false;  ///< also make Snapshot::measured
  filter::Scope scope;
  std::int64_t chunkFrames = 0;        ///< 0 leaves it to the engine
  std::optional<int> spectrumChannel;  ///< from 0, for the history's curves too; none for all
  bool hasSpectrum = false;
  bool history = false;         ///< also make Snapshot::history, as a run that is `watched` does
  std::int64_t intervalMs = 0;  ///< of that history; 0 for no intervals

  static constexpr auto kInput = &FilterRequest::signal;

  filter::Weighting weighting() const {
    return filter::kWeighting.chosenIn<filter::Weighting>(settings.values);
  }
};

/// Where the samples of an export go. The client provides it, as it provides a long signal's FrameReader.
class SampleSink {
 public:
  /// The mix, or one band.
  struct Track {
    int number = 0;  ///< of the band, from 1; the remainders are 0 and the one after the last
    std::string label;
  };

  SampleSink() = default;
  SampleSink(const SampleSink&) = delete;
  SampleSink& operator=(const SampleSink&) = delete;
  virtual ~SampleSink() = default;

  /// Whole frames, interleaved.
  virtual void write(int track, std::span<const float> frames) = 0;

  /// After the last frames. Returns the job's result.
  virtual Shared finish(std::vector<std::string>& warnings) = 0;
};

/// Make the sum of the equaliser's bands with their gains, or each band as a track of its own.
struct ExportRequest {
  std::shared_ptr<const filter::Signal> signal;
  Settings settings;
  filter::BankSpec bank;
  filter::Gains gains;
  std::optional<filter::Range> range;  ///< none for all of it
  bool eachBand = false;               ///< the remainders too, but no band that is muted
  double outputGainDb = 0;             ///< on top of `gains`
  std::int64_t chunkFrames = 0;        ///< 0 leaves it to the engine
  std::function<std::unique_ptr<SampleSink>(std::span<const SampleSink::Track> tracks, std::int64_t frames)>
      open;
};

/// Work out what the gains do to a spectrum. The result is a MixResponse.
struct MixResponseRequest {
  filter::BankSpec bank;
  int sampleRate = 0;
  filter::Gains gains;
  std::size_t bins = 0;                                ///< of the PowerSpectrum
  std::shared_ptr<const filter::Equaliser> equaliser;  ///< from the last response for this bank; may be null
};

struct MixResponse {
  std::shared_ptr<const filter::Equaliser> equaliser;
  std::vector<double> powerGains;  ///< for smoothSpectrum
};

std::unique_ptr<Job> makeJob(FilterRequest request, JobTools tools);
std::unique_ptr<Job> makeJob(ExportRequest request, JobTools tools);
std::unique_ptr<Job> makeJob(MixResponseRequest request, JobTools tools);

}  // namespace ks
