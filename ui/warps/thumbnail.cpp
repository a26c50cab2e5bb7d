#include "ui/warps/thumbnail.h"

#include <QPainter>
#include <algorithm>
#include <set>

namespace ks::ui {
namespace {

constexpr QSize kThumbnailSize(320, 200);
constexpr QRectF kThumbnailLanes(14, 94, 292, 12);

QRectF thumbnailCell(double top, double index, double count) {
  const double width = kThumbnailLanes.width() / count;
  return {kThumbnailLanes.left() + index * width, top, width, kThumbnailLanes.height()};
}

/// Memory is to scale, from the first sector that it touches to the last.
void paintCostliest(QPainter& painter, const warps::Trace& trace, bool load) {
  const auto cost = [load](const warps::Access& access) {
    const bool wanted =
        access.space == warps::Space::Global && (access.kind == warps::Access::Kind::Load) == load;
    return wanted ? access.cost.actual : 0;
  };
  const auto access = std::ranges::max_element(trace.accesses, {}, cost);
  if (access == trace.accesses.end() || cost(*access) == 0) return;
  std::vector<int> lanes;
  std::set<std::int64_t> sectors;
  for (int lane = 0; lane < warps::kLanes; ++lane) {
    if ((access->lanes >> lane & 1U) == 0) continue;
    lanes.push_back(lane);
    sectors.insert(access->offsets[lane] / warps::kSectorBytes);
  }

  const QColor ink(load ? 0x358BEA : 0xEB8530);
  QColor pale = ink;
  pale.setAlphaF(0.28F);
  const double top = load ? 14 : 174;
  const auto span = static_cast<double>(*sectors.rbegin() - *sectors.begin() + 1);
  const double count = std::max(span, 12.0);
  const auto cellOf = [&](std::int64_t sector) {
    return thumbnailCell(top, static_cast<double>(sector - *sectors.begin()) + (count - span) / 2, count);
  };
  for (const std::int64_t sector : sectors) painter.fillRect(cellOf(sector).adjusted(-1, 0, 1, 0), pale);
  painter.setPen(QPen(ink, 1.2));
  for (const int lane : lanes) {
    const std::int64_t offset = access->offsets[lane];
    QRectF used = cellOf(offset / warps::kSectorBytes);
    const double byte = used.width() / warps::kSectorBytes;
    used = {used.left() + byte * static_cast<double>(offset % warps::kSectorBytes), top,
            std::max(1.0, byte * access->bytes), used.height()};
    painter.fillRect(used, ink);
    painter.drawLine(QPointF(used.center().x(), load ? used.bottom() : used.top()),
                     QPointF(thumbnailCell(0, lane, warps::kLanes).center().x(),
                             load ? kThumbnailLanes.top() : kThumbnailLanes.bottom()));
  }
}

}  // namespace

QImage thumbnailOf(const warps::Trace& trace) {
  QImage image(2 * kThumbnailSize, QImage::Format_ARGB32_Premultiplied);
  image.setDevicePixelRatio(2);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  for (int lane = 0; lane < warps::kLanes; ++lane)
    painter.fillRect(thumbnailCell(kThumbnailLanes.top(), lane, warps::kLanes).adjusted(1, 0, -1, 0),
                     QColor(0x25AE80));
  for (const bool load : {true, false}) paintCostliest(painter, trace, load);
  painter.end();
  return image;
}

}  // namespace ks::ui
