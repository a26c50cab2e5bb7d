#pragma once

#include <QColor>
#include <QString>

#include "gpu/lab/race.h"

// How the lab's views name and colour a race's parts.

namespace ks::ui {

QString rungName(const lab::Rung& rung);  ///< "fused · CPU"
QString measuredOn(const lab::Race& race);

/// Warm at the foot of the ladder, and violet at its top.
QColor rungColour(int index, int count);

QString formatTick(double milliseconds);  ///< a duration without trailing zeros: "10 ms"
QString formatBytes(double bytes);        ///< "512 B", "1.25 MB"
QString formatRound(double value);        ///< formatShort without trailing zeros: "20k"

}  // namespace ks::ui
