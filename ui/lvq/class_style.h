#pragma once

#include <QColor>
#include <QRectF>

#include "gpu/lvq/dataset.h"

class QPainter;

// How every view marks a class.

namespace ks::ui {

/// Colours and shapes repeat, each at its own pace, so that this many classes differ in one or the other.
inline constexpr int kClassStyles = 70;

/// They differ in lightness and from blue to yellow too, which colour-blind eyes can tell.
QColor classColour(int label);

/// The class's shape in its colour. The painter's pen outlines it.
void paintMarker(QPainter& painter, const QPointF& centre, double radius, int label);

QString className(const lvq::Schema& schema, int label);

/// The marker and then the name, at the left of `box`.
void paintClassLabel(QPainter& painter, const QRectF& box, const lvq::Schema& schema, int label);

}  // namespace ks::ui
