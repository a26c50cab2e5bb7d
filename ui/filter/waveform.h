#pragma once

#include <QPainter>
#include <span>

#include "gpu/filter/snapshot.h"

namespace ks::ui {

/// Fills `area` with the envelope of `bins`, scaled to its own peak. Peaks below `floor` are not magnified,
/// so that rounding noise looks like the silence that it is.
void paintWaveform(QPainter& painter, const QRect& area, std::span<const filter::Extent> bins, float floor,
                   const QColor& colour);

float peakOf(std::span<const filter::Extent> bins);

}  // namespace ks::ui
