#include "ui/tour/edge_raster.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace ks::ui {

// Liang and Barsky's method: each side of the box narrows the range of the line's parameter.
std::optional<QLineF> clipLine(const QLineF& line, const QRectF& box) {
  if (box.contains(line.p1()) && box.contains(line.p2())) return line;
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

QImage rasteriseEdges(std::span<const QLineF> lines, QSize size, double pixelRatio, const QColor& colour) {
  constexpr double kMostPixels = 3e6;
  const auto stepsOf = [pixelRatio](const QLineF& line) {
    return 1 + static_cast<int>(pixelRatio * std::max(std::abs(line.dx()), std::abs(line.dy())));
  };
  double pixels = 0;
  for (const QLineF& line : lines) pixels += stepsOf(line) - 1;
  const std::size_t stride = 1 + static_cast<std::size_t>(pixels / kMostPixels);

  QImage image(size * pixelRatio, QImage::Format_ARGB32_Premultiplied);
  image.setDevicePixelRatio(pixelRatio);
  if (image.isNull()) return image;
  const int width = image.width();
  const int height = image.height();
  std::vector<std::uint8_t> hits(static_cast<std::size_t>(width) * height);
  double drawn = 0;
  for (std::size_t index = 0; index < lines.size(); index += stride) {
    const int steps = stepsOf(lines[index]);
    const QPointF step = (lines[index].p2() - lines[index].p1()) * (pixelRatio / steps);
    QPointF at = lines[index].p1() * pixelRatio;
    for (int done = 0; done < steps; ++done, at += step) {
      std::uint8_t& count =
          hits[std::clamp(static_cast<int>(at.y()), 0, height - 1) * static_cast<std::size_t>(width) +
               std::clamp(static_cast<int>(at.x()), 0, width - 1)];
      count += count < 255 ? 1 : 0;
    }
    drawn += steps;
  }

  // The more crowded the picture, the fainter one line, so that density still shows.
  const double opacity =
      std::clamp(0.3 * static_cast<double>(hits.size()) / std::max(1.0, drawn), 0.05, 0.85);
  std::array<QRgb, 256> shades{};
  for (int count = 0; count < std::ssize(shades); ++count) {
    const auto alpha = static_cast<int>(255 * (1 - std::pow(1 - opacity, count)));
    shades[count] = qPremultiply(qRgba(colour.red(), colour.green(), colour.blue(), alpha));
  }
  std::transform(hits.begin(), hits.end(), reinterpret_cast<QRgb*>(image.bits()),
                 [&shades](std::uint8_t count) { return shades[count]; });
  return image;
}

}  // namespace ks::ui
