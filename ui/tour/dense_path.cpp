#include "ui/tour/dense_path.h"

#include <array>

namespace ks::ui {
namespace {

constexpr int kCountsPerPixel = 32;  // of line
constexpr int kLegs = Polyline::kLegs;

}  // namespace

void DensePath::count(QSize size, const Polyline::Stretch& stretch, Spot origin, float scale) {
  const int width = size.width();
  const auto right = static_cast<float>(width) - 0.1F;
  const auto bottom = static_cast<float>(size.height()) - 0.1F;
  std::array<float, kLegs + 1> x;
  std::array<float, kLegs + 1> y;
  for (int index = 0; index <= kLegs; ++index) {
    x[index] = origin.x + scale * stretch.x[index];
    y[index] = origin.y + scale * stretch.y[index];
  }

  std::array<int, kLegs> first;
  std::array<int, kLegs> second;
  std::array<int, kLegs> ink;
  std::array<int, kLegs> isLong;
  int anyLong = 0;
  // A short leg inks the pixels at a quarter and three quarters of its way. Any other inks pixel 0 with
  // nothing.
  for (int leg = 0; leg < kLegs; ++leg) {
    const float x0 = x[leg];
    const float x1 = x[leg + 1];
    const float y0 = y[leg];
    const float y1 = y[leg + 1];
    const float west = std::min(x0, x1);
    const float east = std::max(x0, x1);
    const float north = std::min(y0, y1);
    const float south = std::max(y0, y1);
    const float reach = std::max(east - west, south - north);
    const int isShort = static_cast<int>(west >= 0) & static_cast<int>(north >= 0) &
                        static_cast<int>(east < right) & static_cast<int>(south < bottom) &
                        static_cast<int>(reach <= 2);
    const auto kept = static_cast<float>(isShort);
    const auto pixelAt = [&](float share) {
      return static_cast<int>(kept * (y0 + share * (y1 - y0))) * width +
             static_cast<int>(kept * (x0 + share * (x1 - x0)));
    };
    first[leg] = pixelAt(0.25F);
    second[leg] = pixelAt(0.75F);
    ink[leg] = static_cast<int>(kept * (reach * kCountsPerPixel / 2 + 0.999F));
    isLong[leg] = (1 - isShort) & static_cast<int>(east >= 0) & static_cast<int>(south >= 0) &
                  static_cast<int>(west < right) & static_cast<int>(north < bottom);
    anyLong |= isLong[leg];
  }
  std::uint8_t* counts = counts_.data();
  for (int leg = 0; leg < kLegs; ++leg) {
    counts[first[leg]] = std::min(255, counts[first[leg]] + ink[leg]);
    counts[second[leg]] = std::min(255, counts[second[leg]] + ink[leg]);
  }
  if (anyLong == 0) return;

  std::array<int, kLegs + 1> found;
  int longCount = 0;
  for (int leg = 0; leg < kLegs; ++leg) {
    found[longCount] = leg;
    longCount += isLong[leg];
  }
  for (const int leg : std::span(found).first(longCount))
    longLegs_.emplace_back(Spot{x[leg], y[leg]}, Spot{x[leg + 1], y[leg + 1]});
}

void DensePath::draw(QImage& frame, QRgb ground, const Polyline& path, const Viewport& view, const Pen& pen) {
  if (frame.isNull()) return;
  counts_.assign(static_cast<std::size_t>(frame.width()) * frame.height(), 0);
  longLegs_.clear();
  const double ratio = frame.devicePixelRatio();
  for (const Polyline::Stretch& stretch : path.stretches) {
    if (stretch.misses(view)) continue;
    const QPointF origin = view.toScreen(stretch.origin) * ratio;
    count(frame.size(), stretch, {static_cast<float>(origin.x()), static_cast<float>(origin.y())},
          static_cast<float>(view.scale * ratio));
  }

  std::array<QRgb, 256> shades{};
  for (int count = 0; count < std::ssize(shades); ++count) {
    const float covered = std::min(1.0F, pen.width) * static_cast<float>(count) / kCountsPerPixel;
    shades[count] = ground;
    Raster::blend(shades[count], pen.colour,
                  static_cast<unsigned>(256 * pen.opacity * (1 - std::exp(-1.3F * covered))));
  }
  std::transform(counts_.begin(), counts_.end(), reinterpret_cast<QRgb*>(frame.bits()),
                 [&shades](std::uint8_t count) { return shades[count]; });

  Raster raster(frame);
  for (const auto& [from, to] : longLegs_) raster.line(from, to, pen);
}

}  // namespace ks::ui
