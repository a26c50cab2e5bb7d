#pragma once

#include <QColor>
#include <QImage>
#include <QLineF>
#include <optional>
#include <span>

namespace ks::ui {

/// The part of `line` inside `box`, if any.
std::optional<QLineF> clipLine(const QLineF& line, const QRectF& box);

/// Draws more lines than QPainter can in a frame, by counting the lines that cross each pixel. The more cross
/// it, the more opaque it is. Lines of a very great total length are sampled.
///
/// The lines lie inside `size`, in logical pixels.
QImage rasteriseEdges(std::span<const QLineF> lines, QSize size, double pixelRatio, const QColor& colour);

}  // namespace ks::ui
