#pragma once

#include <QPolygonF>

#include "ui/lvq/vector_pictures.h"

namespace ks::ui {

/// Strokes, on a pad whose width is 1.
using Sketch = std::vector<QPolygonF>;

/// How the images that a model learned from are framed, as far as its prototypes tell.
struct Framing {
  explicit Framing(const lvq::Model& model);

  lvq::ImageShape shape;
  ValueRange range;
  double paper = 0;  ///< these two are in the file's units
  double ink = 1;
  double extent = 0;  ///< the longer side of a figure; these three are in pixels
  double pen = 0;
  QPointF centre;  ///< of mass
};

void paintSketch(QPainter& painter, const Sketch& sketch, const QColor& colour, double thickness);

/// The sketch as a sample in the file's units: cropped, scaled, centred and inked as the framing says.
std::vector<double> sampleOf(const Sketch& sketch, const Framing& framing);

}  // namespace ks::ui
