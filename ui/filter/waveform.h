#pragma once

#include <QPainter>

#include "ui/filter/traces.h"

namespace ks::ui {

/// One band from `first` to `first + span`, from the finest bins that there are for each moment.
struct Waveform {
  Trace whole;
  Trace detail;
  double first = 0;
  double span = 1;

  const Trace& traceFor(double from, double to) const { return detail.covers(from, to) ? detail : whole; }

  /// The largest sample in view.
  float peak() const { return peakOf(traceFor(first, first + span).extent(first, first + span)); }

  /// Fills `area`, whose edges stand for ±`scale`. From afar that is an envelope around the RMS, and from
  /// near by a line through the samples, then with dots, then with their values.
  void paint(QPainter& painter, const QRectF& area, float scale, const QColor& colour) const;
};

/// Peaks below this are not magnified, so that rounding noise looks like the silence that it is.
float noiseFloorOf(const filter::Snapshot& snapshot);

QString formatSample(float value);

}  // namespace ks::ui
