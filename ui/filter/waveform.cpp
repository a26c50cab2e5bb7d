#include "ui/filter/waveform.h"

namespace ks::ui {

float peakOf(std::span<const filter::Extent> bins) {
  float peak = 0;
  for (const filter::Extent bin : bins) peak = std::max({peak, -bin.low, bin.high});
  return peak;
}

void paintWaveform(QPainter& painter, const QRect& area, std::span<const filter::Extent> bins, float floor,
                   const QColor& colour) {
  if (bins.empty()) return;
  const double pixel = 1 / painter.device()->devicePixelRatio();
  const auto columns = static_cast<std::size_t>(std::max(0, area.width()) / pixel);
  const double scale = area.height() / 2.0 / std::max({peakOf(bins), floor, 1e-30F});
  const double middle = area.top() + area.height() / 2.0;
  for (std::size_t column = 0; column < columns; ++column) {
    // Each column also takes in the next one's first bin, which joins them up.
    const std::size_t first = column * bins.size() / columns;
    const std::size_t last = std::min(bins.size() - 1, (column + 1) * bins.size() / columns);
    filter::Extent extent;
    for (const filter::Extent bin : bins.subspan(first, last + 1 - first)) extent.include(bin.low, bin.high);
    if (extent.empty()) continue;
    const double height = std::max(pixel, (extent.high - extent.low) * scale);
    const double centre = middle - (extent.high + extent.low) / 2 * scale;
    painter.fillRect(
        QRectF(area.left() + static_cast<double>(column) * pixel, centre - height / 2, pixel, height),
        colour);
  }
}

}  // namespace ks::ui
