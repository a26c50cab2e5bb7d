#pragma once

#include <QStringList>

#include "gpu/filter/snapshot.h"

namespace ks::ui {

/// The index of the unfiltered signal among the bands.
inline constexpr int kInput = -1;

/// The bins of one band, and where they lie in the recording. The snapshot must outlive it.
class Trace {
 public:
  /// `weighted` takes the band behind the snapshot's weighting filter, if it has one. Without a snapshot
  /// there are no bins.
  Trace(const filter::Snapshot* snapshot, int band, bool weighted = false);

  filter::Range range() const { return range_; }
  std::int64_t binFrames() const { return binFrames_; }
  bool covers(double from, double to) const;

  /// Over the bins that the frames touch.
  filter::Extent extent(double from, double to) const;

  /// The mean square, with each bin counted by its share of the frames.
  double power(double from, double to) const;

 private:
  std::pair<std::int64_t, std::int64_t> binsOf(double from, double to) const;

  std::span<const filter::Extent> extents_;
  std::span<const float> powers_;
  filter::Range range_;
  std::int64_t binFrames_ = 1;
};

/// The bands of the bank on screen.
struct BandNames {
  QStringList labels;
  int perOctave = 1;
  bool below = false;  ///< there is a remainder under the first band
  bool above = false;

  int size() const { return static_cast<int>(labels.size()); }

  /// Whether `band` keeps its label when each band has `pitch` and each label needs `room`. Those that do lie
  /// at the same places in every octave.
  bool labelled(int band, double pitch, double room) const;
};

/// What the views of the timeline draw from.
struct Traces {
  std::shared_ptr<const filter::Snapshot> whole;   ///< may be null
  std::shared_ptr<const filter::Snapshot> detail;  ///< finer bins of a part, from the same bank; may be null
  BandNames names;

  int bands() const { return whole ? static_cast<int>(whole->bands.size()) : 0; }
};

inline float peakOf(filter::Extent extent) {
  return std::max({0.0F, -extent.low, extent.high});
}

}  // namespace ks::ui
