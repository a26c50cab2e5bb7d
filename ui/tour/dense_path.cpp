#include "ui/tour/dense_path.h"

#include <array>

namespace ks::ui {
namespace {

constexpr int kCountsPerPixel = 32;  // of line
constexpr int kBatch = 256;

}  // namespace

void DensePath::count(QSize size, std::span<const Spot> spots, std::span<const int> order) {
  const int width = size.width();
  const auto right = static_cast<float>(width) - 0.1F;
  const auto bottom = static_cast<float>(size.height()) - 0.1F;
  counts_.assign(static_cast<std::size_t>(width) * size.height(), 0);
  std::uint8_t* counts = counts_.data();
  longLegs_.clear();

  std::array<float, kBatch + 1> x{};
  std::array<float, kBatch + 1> y{};
  std::array<int, kBatch> first{};
  std::array<int, kBatch> second{};
  std::array<int, kBatch> ink{};
  std::array<int, kBatch> isLong{};
  std::array<int, kBatch + 1> found{};
  const int legs = static_cast<int>(order.size()) - 1;
  for (int begin = 0; begin < legs; begin += kBatch) {
    const int batch = std::min(kBatch, legs - begin);
    for (int index = 0; index <= batch; ++index) {
      const Spot spot = spots[order[begin + index]];
      x[index] = spot.x;
      y[index] = spot.y;
    }
    // A short leg inks the pixels at a quarter and three quarters of its way. Any other inks pixel 0 with
    // nothing.
    for (int leg = 0; leg < kBatch; ++leg) {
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
      ink[leg] = static_cast<int>(kept * (reach * kCountsPerPixel / 2 + 1));
      isLong[leg] = (1 - isShort) & static_cast<int>(east >= 0) & static_cast<int>(south >= 0) &
                    static_cast<int>(west < right) & static_cast<int>(north < bottom);
    }
    int longCount = 0;
    for (int leg = 0; leg < batch; ++leg) {
      counts[first[leg]] = std::min(255, counts[first[leg]] + ink[leg]);
      counts[second[leg]] = std::min(255, counts[second[leg]] + ink[leg]);
      found[longCount] = begin + leg;
      longCount += isLong[leg];
    }
    longLegs_.insert(longLegs_.end(), found.begin(), found.begin() + longCount);
  }
}

void DensePath::draw(QImage& frame, QRgb ground, std::span<const Spot> spots, std::span<const int> order,
                     const Pen& pen) {
  if (frame.isNull()) return;
  count(frame.size(), spots, order);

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
  for (const int leg : longLegs_) raster.line(spots[order[leg]], spots[order[leg + 1]], pen);
}

}  // namespace ks::ui
