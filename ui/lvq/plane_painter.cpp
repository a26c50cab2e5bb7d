#include "ui/lvq/plane_painter.h"

#include <QPainter>
#include <cmath>

#include "ui/common/figure_mode.h"
#include "ui/common/theme.h"
#include "ui/lvq/class_style.h"

namespace ks::ui {

void PlanePainter::fit(const QRectF& plot) {
  plot_ = plot;
  const auto radiusFor = [this](std::size_t count, double share, double least, double most) {
    const double spacing = std::sqrt(plot_.width() * plot_.height() / static_cast<double>(count + 1));
    return std::round(4 * std::clamp(share * spacing, least, most)) / 4;
  };
  const double radius = radiusFor(scene_.samples.size(), 0.16, 1.25, 4);
  const double prototypeRadius = radiusFor(scene_.prototypes.front().size(), 0.11, 2.5, 3.5 + 1.5 * radius);
  if (radius != radius_ || prototypeRadius != prototypeRadius_) sprites_.clear();
  radius_ = radius;
  prototypeRadius_ = prototypeRadius;
}

QPointF PlanePainter::toScreen(const QPointF& point) const {
  const auto share = [](double offset, double length) {
    return offset > 0 ? std::min(offset / length, 1.0) : 0;
  };
  const QRectF& bounds = scene_.bounds;
  return {plot_.left() + share(point.x() - bounds.left(), bounds.width()) * plot_.width(),
          plot_.bottom() - share(point.y() - bounds.top(), bounds.height()) * plot_.height()};
}

void PlanePainter::draw(QPainter& painter) {
  drawRegions(painter);
  for (const Mark mark : {Mark::Sample, Mark::Mistake}) {
    for (int sample = 0; sample < std::ssize(scene_.samples); ++sample) {
      if (scene_.isMistake(sample) == (mark == Mark::Mistake))
        drawMark(painter, toScreen(scene_.samples[sample]), mark, scene_.labelOf(sample));
    }
  }
  drawTrails(painter);
  drawPrototypes(painter);
  painter.setOpacity(1);
}

void PlanePainter::drawRegions(QPainter& painter) const {
  const std::vector<int>& labels = scene_.snapshot->model.labels;
  QList<QLineF> borders;
  QList<QLineF> seams;  // between prototypes of one class
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setPen(Qt::NoPen);
  for (int prototype = 0; prototype < std::ssize(scene_.regions); ++prototype) {
    const Region& region = scene_.regions[prototype];
    QPolygonF corners = region.corners;
    for (QPointF& corner : corners) corner = toScreen(corner);
    painter.setBrush(blend(theme().card, classColour(labels[prototype]), theme().dark ? 0.2 : 0.16));
    painter.drawConvexPolygon(corners);
    for (qsizetype corner = 0; corner < corners.size(); ++corner) {
      const int neighbour = region.neighbours[corner];
      if (neighbour < 0) continue;
      const QLineF edge(corners[corner], corners[(corner + 1) % corners.size()]);
      if (labels[neighbour] != labels[prototype]) borders.append(edge);
      if (labels[neighbour] == labels[prototype] && neighbour > prototype) seams.append(edge);
    }
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(withAlpha(theme().text, 0.1), 0));
  painter.drawLines(seams);
  painter.setPen(QPen(theme().muted, borders.size() < 600 ? 1.1 : 0));
  painter.drawLines(borders);
}

void PlanePainter::drawTrails(QPainter& painter) const {
  const auto moments = static_cast<int>(scene_.prototypes.size());
  const lvq::Model& model = scene_.snapshot->model;
  const double longest = std::min(plot_.width(), plot_.height()) / 7;
  for (int prototype = 0; prototype < model.size(); ++prototype) {
    const QColor colour = blend(classColour(model.labels[prototype]), theme().text, 0.25);
    double left = longest;
    for (int age = 1; age < moments && left > 0; ++age) {
      QLineF step(toScreen(scene_.prototypes[age - 1][prototype]),
                  toScreen(scene_.prototypes[age][prototype]));
      if (step.length() < 0.2) continue;
      const double fresh = std::min(left / longest, 1.0 * (moments - age) / (moments - 1));
      step.setLength(std::min(step.length(), left));
      left -= std::max(step.length(), 0.2);
      painter.setPen(QPen(withAlpha(colour, 0.9 * fresh), model.size() <= 100 ? 1 + 1.4 * fresh : 0,
                          Qt::SolidLine, Qt::FlatCap));
      painter.drawLine(step);
    }
  }
}

void PlanePainter::drawPrototypes(QPainter& painter) {
  const lvq::Model& model = scene_.snapshot->model;
  const double side = std::min(0.3 * std::sqrt(plot_.width() * plot_.height() / model.size()), 44.0);
  for (int prototype = 0; prototype < std::ssize(scene_.prototypes.front()); ++prototype) {
    const QPointF& place = scene_.prototypes.front()[prototype];
    const QPointF centre = toScreen(place);
    painter.setOpacity(scene_.bounds.contains(place) ? 1 : 0.4);  // it is really further out
    if (!model.schema.isImage() || side < 20) {
      drawMark(painter, centre, Mark::Prototype, model.labels[prototype]);
      continue;
    }
    QRect tile({}, tileSize(model.schema.image, side).toSize());
    tile.moveCenter(centre.toPoint());
    tile.moveRight(std::min(tile.right(), static_cast<int>(plot_.right())));
    painter.fillRect(tile.adjusted(-2, -2, 2, 2), classColour(model.labels[prototype]));
    paintImage(painter, tile, imageOf(model, prototype, scene_.pixels, side * pixelRatio(*painter.device())));
  }
}

void PlanePainter::traceMark(QPainter& painter, const QPointF& centre, Mark mark, int label) const {
  const double radius = mark == Mark::Prototype ? prototypeRadius_ : radius_;
  const double opacity = painter.opacity();
  const auto outlined = [&](const QColor& colour, double thickness) {
    painter.setPen(thickness > 0 ? QPen(colour, thickness, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin)
                                 : Qt::NoPen);
    paintMarker(painter, centre, radius, label);
  };
  if (mark == Mark::Prototype) outlined(theme().card, 0.7 * std::min(radius, 6.0));
  if (mark == Mark::Sample) painter.setOpacity(0.7 * opacity);
  outlined(theme().text, mark == Mark::Prototype ? std::min(0.25 * radius, 1.6) : 0);
  painter.setOpacity(opacity);
  if (mark != Mark::Mistake) return;
  painter.setPen(QPen(withAlpha(theme().text, 0.75), 0.9));
  painter.setBrush(Qt::NoBrush);
  painter.drawEllipse(centre, 1.4 * radius + 1.2, 1.4 * radius + 1.2);
}

/// Thousands of marks are too slow to draw one by one, so each kind is drawn once and then copied.
void PlanePainter::drawMark(QPainter& painter, const QPointF& centre, Mark mark, int label) {
  if (drawingVectors()) return traceMark(painter, centre, mark, label);
  const double ratio = pixelRatio(*painter.device());
  const double radius = mark == Mark::Prototype ? prototypeRadius_ : radius_;
  const int half = static_cast<int>(std::ceil((1.5 * radius + 3) * ratio));
  QImage& sprite = sprites_[3 * (label % kClassStyles) + static_cast<int>(mark)];
  if (sprite.isNull() || sprite.devicePixelRatio() != ratio) {
    sprite = QImage(2 * half, 2 * half, QImage::Format_ARGB32_Premultiplied);
    sprite.fill(Qt::transparent);
    QPainter stamp(&sprite);
    stamp.setRenderHint(QPainter::Antialiasing);
    stamp.scale(ratio, ratio);
    traceMark(stamp, {half / ratio, half / ratio}, mark, label);
    stamp.end();
    sprite.setDevicePixelRatio(ratio);
  }
  painter.drawImage(QPointF((centre * ratio).toPoint() - QPoint(half, half)) / ratio, sprite);
}

}  // namespace ks::ui
