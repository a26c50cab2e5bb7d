#pragma once

#include <QPainter>
#include <QPainterPath>
#include <map>

#include "ui/tour/raster.h"

namespace ks::ui {

/// What a Raster makes of lines and discs when vectors are wanted. Lines that meet become one path.
class Tracing {
 public:
  explicit Tracing(QPainter& painter) : painter_(painter) {}
  ~Tracing() { flush(); }

  void line(Spot from, Spot to, const Pen& pen);
  void disc(Spot centre, float radius, QRgb colour, float opacity);
  void speck(Spot at, QRgb colour, float opacity);

  void flush();

 private:
  QPainter& painter_;
  Pen pen_;
  std::map<int, QPainterPath> paths_;  ///< by their opacity, in steps
};

}  // namespace ks::ui
