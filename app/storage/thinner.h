#pragma once

#include "app/session/take.h"
#include "app/storage/codec.h"
#include "app/storage/fields.h"

namespace ks::app {

/// The single timings that a recording keeps of a run, and of a sweep or a ladder, which are read as charts.
inline constexpr std::int64_t kMostRecordedTimings = 20'000;
inline constexpr std::int64_t kMostChartedTimings = 2'000;

/// Merges and thins the moments of one run, so that its recording grows with the logarithm of its length.
class Thinner {
 public:
  /// Writes a moment, and returns how many bytes that took.
  using Sink = std::function<qint64(const TimedUpdate&, Detail)>;

  Thinner(const Request& request, Sink sink);

  void add(TimedUpdate moment);

  /// Nothing has come for a while, so what waits is written now.
  void rest();
  void end();

 private:
  void merge(TimedUpdate moment);
  void thinCurve(Series& curve);
  bool hasRoomForPicture() const;
  void write(Detail detail);

  const Codec& codec_;
  Sink sink_;
  std::int64_t timingsLeft_;
  std::int64_t stepsLeft_;
  double pictureBudget_;

  std::optional<TimedUpdate> waiting_;
  TimingTable folded_;      ///< of the waiting moment
  Shared picture_;          ///< the newest
  bool unwritten_ = false;  ///< `picture_` is
  bool placed_ = false;
  double seconds_ = 0;
  double writtenSeconds_ = 0;
  double share_ = 0;
  std::int64_t points_ = 0;
  std::int64_t pictures_ = 0;
  double pictureBytes_ = 0;
};

}  // namespace ks::app
