#pragma once

#include <QImage>
#include <QLineF>
#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

namespace ks::ui {

class Tracing;

/// A position in an image's own pixels.
struct Spot {
  float x = 0;
  float y = 0;
};

struct Pen {
  QRgb colour = 0;
  float width = 1;  ///< a line thinner than a pixel comes out fainter, so that density still shows
  float opacity = 1;
  bool rough = false;  ///< not smoothed and at most a pixel wide, which is several times faster
};

/// The part of `line` inside `box`, if any.
std::optional<QLineF> clipLine(const QLineF& line, const QRectF& box);

/// Blends lines and discs straight into an image of 32-bit pixels, opaque or premultiplied. A tour is very
/// many short lines, and QPainter spends far longer on setting each one up than on its pixels.
class Raster {
 public:
  explicit Raster(QImage& image);

  /// Hands everything within `size` to `painter` instead, as vectors, by the time that it ends.
  Raster(QPainter& painter, const QSize& size);
  ~Raster();

  void line(Spot from, Spot to, const Pen& pen) {
    if (!holds(from) || !holds(to) || tracing_) return clippedLine(from, to, pen);
    pen.rough ? roughLine(from, to, pen) : smoothLine(from, to, pen);
  }

  void disc(Spot centre, float radius, QRgb colour, float opacity);

  void speck(Spot at, QRgb colour, float opacity);

  bool holds(Spot at) const { return at.x >= 0 && at.y >= 0 && at.x < right_ && at.y < bottom_; }

  /// A quick test that is true of most lines outside the image, and of none that cross it.
  bool misses(Spot from, Spot to) const {
    return std::max(from.x, to.x) < 0 || std::max(from.y, to.y) < 0 || std::min(from.x, to.x) >= right_ ||
           std::min(from.y, to.y) >= bottom_;
  }

  /// `alpha` is from 0 to 256. Two channels share each multiplication.
  static void blend(QRgb& pixel, QRgb colour, unsigned alpha) {
    constexpr QRgb kEven = 0x00FF00FF;
    const QRgb even = (colour & kEven) * alpha + (pixel & kEven) * (256 - alpha);
    const QRgb odd = (colour >> 8 & kEven) * alpha + (pixel >> 8 & kEven) * (256 - alpha);
    pixel = (even >> 8 & kEven) | (odd & ~kEven);
  }

 private:
  QRgb& pixelAt(Spot at) { return pixels_[static_cast<int>(at.y) * width_ + static_cast<int>(at.x)]; }

  void clippedLine(Spot from, Spot to, const Pen& pen);
  void roughLine(Spot from, Spot to, const Pen& pen);
  void smoothLine(Spot from, Spot to, const Pen& pen);

  std::unique_ptr<Tracing> tracing_;
  QRgb* pixels_ = nullptr;
  int width_;
  int height_;
  float right_;  ///< a little inside the edge, like `bottom_`, so that rounding cannot step over it
  float bottom_;
};

}  // namespace ks::ui
