#include "ui/lvq/sketch.h"

#include <QPainter>
#include <cmath>
#include <numeric>

namespace ks::ui {
namespace {

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// The ink of an image that is stronger than a floor.
struct Blot {
  Blot(const std::vector<double>& inks, int columns, double floor) {
    for (int pixel = 0; pixel < std::ssize(inks); ++pixel) {
      if (!(inks[pixel] > floor)) continue;
      const QPoint place(pixel % columns, pixel / columns);
      mass += inks[pixel];
      centre += inks[pixel] * (place + QPointF(0.5, 0.5));
      box |= QRect(place, place);
    }
    if (mass > 0) centre /= mass;
  }

  double mass = 0;
  QPointF centre;
  QRect box;
};

/// Some of the prototypes, in grey.
std::vector<std::vector<double>> greyPrototypes(const lvq::Model& model) {
  const int channels = model.schema.image.channels;
  std::vector<std::vector<double>> greys(std::min(model.size(), 60));
  for (int pick = 0; pick < std::ssize(greys); ++pick) {
    const std::vector<double> values = model.prototype(pick * model.size() / static_cast<int>(greys.size()));
    greys[pick].resize(values.size() / channels);
    for (std::size_t index = 0; index < values.size(); ++index)
      greys[pick][index / channels] += values[index] / channels;
  }
  return greys;
}

double borderLevel(const std::vector<std::vector<double>>& greys, const lvq::ImageShape& shape) {
  std::vector<double> border;
  for (int pixel = 0; pixel < shape.rows * shape.columns; ++pixel) {
    const int row = pixel / shape.columns;
    const int column = pixel % shape.columns;
    if (row > 0 && row < shape.rows - 1 && column > 0 && column < shape.columns - 1) continue;
    for (const std::vector<double>& grey : greys) border.push_back(grey[pixel]);
  }
  return median(std::move(border));
}

/// Coverage from 0 to 1, with the sketch's point `from` at `to`.
std::vector<double> rasterise(const Sketch& sketch, const Framing& framing, double zoom, const QPointF& from,
                              const QPointF& to) {
  constexpr int kFine = 4;  // a pen of under a pixel would otherwise be drawn as a hairline
  const lvq::ImageShape& shape = framing.shape;
  QImage image(kFine * shape.columns, kFine * shape.rows, QImage::Format_RGB32);
  image.fill(Qt::black);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(kFine * to);
  painter.scale(kFine * zoom, kFine * zoom);
  painter.translate(-from);
  paintSketch(painter, sketch, Qt::white, framing.pen / zoom);
  painter.end();
  std::vector<double> inks(static_cast<std::size_t>(shape.rows) * shape.columns);
  for (int y = 0; y < kFine * shape.rows; ++y) {
    const auto* line = reinterpret_cast<const QRgb*>(image.constScanLine(y));
    for (int x = 0; x < kFine * shape.columns; ++x)
      inks[y / kFine * shape.columns + x / kFine] += qGreen(line[x]) / (255.0 * kFine * kFine);
  }
  return inks;
}

}  // namespace

Framing::Framing(const lvq::Model& model) : shape(model.schema.image), range(pixelRange(model)) {
  std::vector<std::vector<double>> greys = greyPrototypes(model);
  paper = std::clamp(borderLevel(greys, shape), range.low, range.high);
  ink = range.share(paper) < 0.5 ? range.high : range.low;

  std::vector<double> extents;
  std::vector<double> masses;
  for (std::vector<double>& inks : greys) {
    for (double& value : inks) value = std::clamp((value - paper) / (ink - paper), 0.0, 1.0);
    const Blot blot(inks, shape.columns, 0.35 * std::ranges::max(inks));
    if (blot.mass == 0) continue;
    extents.push_back(std::max(blot.box.width(), blot.box.height()));
    masses.push_back(Blot(inks, shape.columns, 0.1).mass);
    centre += blot.centre;
  }
  const bool blank = extents.empty();
  centre = blank ? QPointF(shape.columns, shape.rows) / 2 : centre / static_cast<double>(extents.size());
  extent = blank ? 0.7 * std::max(shape.rows, shape.columns) : median(extents);
  constexpr double kUsualLength = 2.1;  // of the strokes of a digit or a letter, in extents
  pen = extent * std::clamp(blank ? 0 : median(masses) / (kUsualLength * extent * extent), 0.07, 0.22);
}

void paintSketch(QPainter& painter, const Sketch& sketch, const QColor& colour, double thickness) {
  for (const QPolygonF& stroke : sketch) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(stroke.front(), thickness / 2, thickness / 2);  // all there is of a dot
    painter.setPen(QPen(colour, thickness, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(stroke);
  }
}

std::vector<double> sampleOf(const Sketch& sketch, const Framing& framing) {
  QPolygonF points;
  for (const QPolygonF& stroke : sketch) points += stroke;
  const QRectF box = points.boundingRect();
  const lvq::ImageShape& shape = framing.shape;
  constexpr double kSmallest = 0.1;  // a speck is not blown up into a figure
  const auto zoomFor = [&](double pixels, double length) {
    return std::max(pixels - framing.pen, 0.5) / std::max(length, kSmallest);
  };
  const double zoom = std::min({zoomFor(framing.extent, std::max(box.width(), box.height())),
                                zoomFor(shape.columns, box.width()), zoomFor(shape.rows, box.height())});

  // Drawn once to find its centre of mass, and again to put that in place, as far as it stays in the image.
  const QPointF middle = QPointF(shape.columns, shape.rows) / 2;
  const Blot first(rasterise(sketch, framing, zoom, box.center(), middle), shape.columns, 0);
  const auto within = [&](double shift, double half, double length) {
    const double room = std::max(half - (length * zoom + framing.pen) / 2, 0.0);
    return half + std::clamp(shift, -room, room);
  };
  const QPointF shift = framing.centre - first.centre;
  const std::vector<double> inks =
      rasterise(sketch, framing, zoom, box.center(),
                {within(shift.x(), middle.x(), box.width()), within(shift.y(), middle.y(), box.height())});

  std::vector<double> sample(inks.size() * shape.channels);
  for (std::size_t index = 0; index < sample.size(); ++index)
    sample[index] = std::lerp(framing.paper, framing.ink, inks[index / shape.channels]);
  return sample;
}

}  // namespace ks::ui
