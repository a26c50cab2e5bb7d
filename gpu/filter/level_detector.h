#pragma once

#include <deque>

#include "gpu/filter/snapshot.h"

namespace ks::filter {

/// How long a level has spent in each hundredth of a decibel.
class LevelHistogram {
 public:
  void add(double decibels);
  bool empty() const { return total_ == 0; }

  /// The level that was reached or exceeded for that share of the time. It must not be empty.
  double exceeded(double share) const;

 private:
  std::deque<std::uint32_t> counts_;
  std::int64_t lowest_ = 0;  ///< the class of the first count
  std::int64_t total_ = 0;
};

/// The Fast and Slow detectors of a sound level meter (IEC 61672-1) on one signal, and their statistics.
///
/// It is fed the energy of each millisecond, in which a level falls by 0.035 dB at most.
class LevelDetector {
 public:
  struct Shape {
    int sampleRate = 0;
    std::int64_t frames = 0;
    std::int64_t intervalMs = 0;   ///< 0 for no intervals
    std::int64_t pointFrames = 0;  ///< of the curves, 0 for none; no fewer than a step has
  };

  explicit LevelDetector(Shape shape);

  /// Where the step that holds `frame` ends: at the next millisecond, or with the signal.
  std::int64_t endOfStep(std::int64_t frame) const;

  /// The sum of the squares of the next step, which reaches to `end`.
  void add(std::int64_t end, double energy);

  // These are complete after the last step.
  MeterLog takeLog() { return std::move(log_); }
  FastAndSlow<std::vector<Extent>> takeCurves() { return std::move(curves_); }

 private:
  struct Step {
    std::int64_t end = 0;
    double energy = 0;
  };

  /// What is gathered over the whole signal, or over an interval.
  struct Tally {
    std::int64_t first = 0;
    double energy = 0;
    FastAndSlow<double> most{};
    FastAndSlow<LevelHistogram> histograms;
  };

  void start();
  void advance(Step step);
  void plot();
  MeterReading close(Tally& tally) const;
  std::int64_t endOfInterval(std::int64_t frame, std::int64_t milliseconds) const;

  Shape shape_;
  std::vector<FastAndSlow<double>> kept_;  ///< the share of the power that is left after so many frames
  std::vector<Step> opening_;              ///< the steps of the first second, until `start`
  std::int64_t position_ = 0;
  FastAndSlow<double> power_{};

  std::int64_t nextSample_ = 0;
  std::int64_t intervalEnd_ = 0;
  Tally whole_;
  Tally interval_;
  MeterLog log_;

  FastAndSlow<double> pointLow_{INFINITY, INFINITY};
  FastAndSlow<double> pointHigh_{};
  FastAndSlow<std::vector<Extent>> curves_;
};

}  // namespace ks::filter
