#include "ui/profile/range_usage.h"

#include <QPainter>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/profile/timeline_style.h"

namespace ks::ui {

RangeUsage::RangeUsage() : PaintedView("rangeUsage") {
  setAccessibleName("Use of the range");
  setFixedHeight(24);
}

void RangeUsage::setStatistics(const lab::RangeStatistics& statistics, const QString& title) {
  title_ = title + ", " + formatSpan(lab::toMs(statistics.range.length()));
  // A race has both, but the card may be at rest in this range.
  const auto worker = std::ranges::find(statistics.lanes, lab::LaneId{}, &lab::LaneStatistics::lane);
  const bool hasWorker = worker != statistics.lanes.end();
  onCard_ = statistics.card && !(hasWorker && statistics.card->idle == 1 && worker->usage.busy > 0);
  usage_ = onCard_ ? statistics.card : (hasWorker ? std::optional(worker->usage) : std::nullopt);
  who_ = onCard_ ? "card" : "worker";
  if (usage_) {
    gaps_ = describeUsageGaps(usage_->gaps, usage_->longestGap);
    if (statistics.summarised) gaps_ = usage_->gaps == 0 ? "gaps not kept" : gaps_ + ", after the summary";
    setAccessibleDescription(
        QString("%1: %2 idle %3, %4").arg(title_, who_, formatPercent(usage_->idle), gaps_));
  }
  refresh();
}

void RangeUsage::draw(QPainter& painter) {
  QRectF room = rect();
  const auto write = [&](const QString& content, const QColor& colour, double least = 0) {
    paintText(painter, room, content, colour);
    room.setLeft(room.left() + std::max(widthOf(content, painter.font()) + 10, least));
  };
  painter.setFont(fontOf(12, true));
  write(title_, theme().text, 128);
  if (!usage_) return;
  painter.setFont(fontOf(11));

  struct Part {
    QString name;
    double share;
    QColor colour;  ///< none for idle time
  };
  std::vector<Part> parts{{who_ + " busy", usage_->busy, theme().green}};
  if (onCard_) parts.push_back({"only copying", usage_->transfer, transferColour(Transfer::ToCard)});
  parts.push_back({"idle", usage_->idle, {}});
  double needed = widthOf(gaps_, painter.font()) + 14;
  for (const Part& part : parts) needed += widthOf(part.name + " 00.0%", painter.font()) + 24;
  const auto paintBox = [&painter](const QRectF& box, const QColor& colour) {
    if (box.width() <= 0) return;
    if (!colour.isValid()) paintIdle(painter, box);
    painter.setPen(colour.isValid() ? colour : theme().faint);
    painter.setBrush(colour.isValid() ? QBrush(colour) : QBrush());
    painter.drawRect(box);
  };
  painter.setRenderHint(QPainter::Antialiasing, false);
  const double top = std::round(room.center().y()) - 5;
  if (const double width = std::min(std::floor((room.width() - needed) / 40) * 40, 320.0); width >= 40) {
    for (double left = room.left(); const Part& part : parts) {
      paintBox({left, top, width * part.share, 9}, part.colour);
      left += width * part.share;
    }
    room.setLeft(room.left() + width + 14);
  }
  for (const Part& part : parts) {
    paintBox({room.left(), top, 9, 9}, part.colour);
    room.setLeft(room.left() + 14);
    write(part.name + " " + (part.share > 0 ? formatPercent(part.share) : "0%"), theme().text);
  }
  write(gaps_, theme().muted);
}

QString RangeUsage::describe(const QPointF& /*point*/) const {
  if (!usage_) return {};
  return (onCard_
              ? "Busy: a kernel runs on some stream. Only copying: a transfer that no kernel hides. Idle: "
                "neither.\n"
              : "Busy: the worker is in a timed stage. Idle: it waits, or does work that is not timed.\n") +
         gaps_;
}

}  // namespace ks::ui
