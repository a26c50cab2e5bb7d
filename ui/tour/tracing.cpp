#include "ui/tour/tracing.h"

#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr float kShades = 40;
constexpr int kLongestPath = 2000;  // readers are slow over longer ones

}  // namespace

void Tracing::line(Spot from, Spot to, const Pen& pen) {
  if (pen.colour != pen_.colour || pen.width != pen_.width) flush();
  pen_ = pen;
  QPainterPath& path = paths_[qRound(pen.opacity * kShades)];
  if (path.isEmpty() || path.currentPosition() != QPointF(from.x, from.y)) path.moveTo(from.x, from.y);
  path.lineTo(to.x, to.y);
  if (path.elementCount() > kLongestPath) flush();
}

void Tracing::speck(Spot at, QRgb colour, float opacity) {
  line(at, {at.x + 0.02F, at.y}, {colour, 1.1F, opacity});
}

void Tracing::disc(Spot centre, float radius, QRgb colour, float opacity) {
  flush();
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(withAlpha(colour, opacity));
  painter_.drawEllipse(QPointF(centre.x, centre.y), radius, radius);
}

void Tracing::flush() {
  for (const auto& [shade, path] : paths_) {
    const QColor ink = withAlpha(pen_.colour, static_cast<float>(shade) / kShades);
    painter_.strokePath(path, QPen(ink, pen_.width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  }
  paths_.clear();
}

}  // namespace ks::ui
