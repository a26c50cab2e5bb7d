#include "ui/tour/raster.h"

#include <array>

#include "ui/tour/tracing.h"

namespace ks::ui {
namespace {

constexpr float kInset = 1.0F / 16;

}  // namespace

// Liang and Barsky's method: each side of the box narrows the range of the line's parameter.
std::optional<QLineF> clipLine(const QLineF& line, const QRectF& box) {
  double enter = 0;
  double leave = 1;
  const std::array<std::pair<double, double>, 4> sides{{{-line.dx(), line.x1() - box.left()},
                                                        {line.dx(), box.right() - line.x1()},
                                                        {-line.dy(), line.y1() - box.top()},
                                                        {line.dy(), box.bottom() - line.y1()}}};
  for (const auto& [outward, room] : sides) {
    if (outward == 0 && room < 0) return std::nullopt;
    if (outward < 0) enter = std::max(enter, room / outward);
    if (outward > 0) leave = std::min(leave, room / outward);
  }
  if (enter > leave) return std::nullopt;
  return QLineF(line.pointAt(enter), line.pointAt(leave));
}

Raster::Raster(QImage& image)
    : pixels_(reinterpret_cast<QRgb*>(image.bits())),
      width_(image.width()),
      height_(image.height()),
      right_(static_cast<float>(width_) - kInset),
      bottom_(static_cast<float>(height_) - kInset) {}

Raster::Raster(QPainter& painter, const QSize& size)
    : tracing_(std::make_unique<Tracing>(painter)),
      width_(size.width()),
      height_(size.height()),
      right_(static_cast<float>(width_) - kInset),
      bottom_(static_cast<float>(height_) - kInset) {}

Raster::~Raster() = default;

void Raster::speck(Spot at, QRgb colour, float opacity) {
  if (!holds(at)) return;
  tracing_ ? tracing_->speck(at, colour, opacity)
           : blend(pixelAt(at), colour, static_cast<unsigned>(256 * opacity));
}

void Raster::clippedLine(Spot from, Spot to, const Pen& pen) {
  if (misses(from, to)) return;
  const auto inside = clipLine({from.x, from.y, to.x, to.y},
                               QRectF(0, 0, right_, bottom_).adjusted(kInset, kInset, -kInset, -kInset));
  if (!inside) return;
  from = {static_cast<float>(inside->x1()), static_cast<float>(inside->y1())};
  to = {static_cast<float>(inside->x2()), static_cast<float>(inside->y2())};
  if (tracing_) return tracing_->line(from, to, pen);
  if (holds(from) && holds(to)) pen.rough ? roughLine(from, to, pen) : smoothLine(from, to, pen);
}

void Raster::roughLine(Spot from, Spot to, const Pen& pen) {
  const float reach = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  const int steps = 1 + static_cast<int>(reach);
  const float share = 1 / static_cast<float>(steps);
  const Spot step{(to.x - from.x) * share, (to.y - from.y) * share};
  const auto alpha = static_cast<unsigned>(256 * reach * share * std::min(1.0F, pen.width) * pen.opacity);
  for (int done = 0; done < steps; ++done) {
    const float along = static_cast<float>(done) + 0.5F;
    blend(pixelAt({from.x + along * step.x, from.y + along * step.y}), pen.colour, alpha);
  }
}

// Walks along the longer axis, here called x. Each column is inked by the share of each pixel that is
// covered.
void Raster::smoothLine(Spot from, Spot to, const Pen& pen) {
  const bool steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
  if (steep) {
    std::swap(from.x, from.y);
    std::swap(to.x, to.y);
  }
  if (from.x > to.x) std::swap(from, to);
  if (from.x == to.x) return;
  const int columnStride = steep ? width_ : 1;
  const int rowStride = steep ? 1 : width_;
  const float limit = steep ? right_ : bottom_;

  const float slope = (to.y - from.y) / (to.x - from.x);
  const float thickness = pen.width * std::sqrt(1 + slope * slope);
  const float half = std::max(1.0F, thickness) / 2;
  const float ink = 256 * pen.opacity * std::min(1.0F, thickness);
  for (auto column = static_cast<int>(from.x); column <= static_cast<int>(to.x); ++column) {
    const float left = std::max(from.x, static_cast<float>(column));
    const float right = std::min(to.x, static_cast<float>(column + 1));
    const float middle = from.y + slope * ((left + right) / 2 - from.x);
    const float top = std::max(0.0F, middle - half);
    const float bottom = std::min(limit, middle + half);
    for (auto row = static_cast<int>(top); row <= static_cast<int>(bottom); ++row) {
      const float cover =
          std::min(bottom, static_cast<float>(row + 1)) - std::max(top, static_cast<float>(row));
      blend(pixels_[column * columnStride + row * rowStride], pen.colour,
            static_cast<int>(ink * (right - left) * cover));
    }
  }
}

void Raster::disc(Spot centre, float radius, QRgb colour, float opacity) {
  if (!holds(centre)) return;
  if (tracing_) return tracing_->disc(centre, radius, colour, opacity);
  const float reach = radius + 0.5F;
  const int lastRow = std::min(height_ - 1, static_cast<int>(centre.y + reach));
  const int lastColumn = std::min(width_ - 1, static_cast<int>(centre.x + reach));
  for (int row = std::max(0, static_cast<int>(centre.y - reach)); row <= lastRow; ++row) {
    for (int column = std::max(0, static_cast<int>(centre.x - reach)); column <= lastColumn; ++column) {
      const float dx = static_cast<float>(column) + 0.5F - centre.x;
      const float dy = static_cast<float>(row) + 0.5F - centre.y;
      const float cover = std::clamp(reach - std::sqrt(dx * dx + dy * dy), 0.0F, 1.0F);
      blend(pixels_[row * width_ + column], colour, static_cast<unsigned>(256 * opacity * cover));
    }
  }
}

}  // namespace ks::ui
