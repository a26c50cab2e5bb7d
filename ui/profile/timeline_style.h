#pragma once

#include <QBrush>
#include <QString>
#include <vector>

#include "gpu/lab/trace.h"

// What the parts of the timeline write and colour alike.

namespace ks::ui {

/// Names a kernel from one run to the next.
struct KernelChoice {
  std::string name;
  bool onCpu = false;

  bool is(const lab::TracedKernel& kernel) const { return kernel.name == name && kernel.onCpu() == onCpu; }
};

QColor colourOf(const lab::TracedKernel& kernel);
QColor transferColour(Transfer transfer);
void paintIdle(QPainter& painter, const QRectF& box);  ///< hatched

/// As formatDuration, from nanoseconds to hours.
QString formatSpan(double ms);

/// A place in the run, with the digits that tell it from one `step` away, in the unit that suits `latest`.
QString formatInstant(lab::Nanos time, lab::Nanos step, lab::Nanos latest);

/// The shortest round length of time that is no shorter than `least`.
lab::Nanos roundStep(double least);

QString describeUsageGaps(std::int64_t gaps, const lab::Period& longest);  ///< "12 gaps, the longest 3.10 ms"

}  // namespace ks::ui
