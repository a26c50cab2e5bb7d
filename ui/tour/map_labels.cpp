#include "ui/tour/map_labels.h"

#include <QApplication>
#include <algorithm>

#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr int kPlainLine = Qt::TextSingleLine | Qt::TextDontClip;

QRectF movedInside(QRectF box, const QRectF& area) {
  box.moveLeft(std::max(area.left(), std::min(box.left(), area.right() - box.width())));
  box.moveTop(std::max(area.top(), std::min(box.top(), area.bottom() - box.height())));
  return box;
}

}  // namespace

MapLabels::MapLabels(QPainter& painter, QSizeF area, const QColor& ground)
    : painter_(painter), area_({}, area), ground_(withAlpha(ground, 0.72)) {
  QFont small = QApplication::font();
  small.setPixelSize(11);
  painter_.setFont(small);
}

QSizeF MapLabels::sizeOf(const QString& label) const {
  return {painter_.fontMetrics().horizontalAdvance(label) + 4.0, 13};
}

void MapLabels::placeBeside(QPointF dot, double radius, const QString& label, const QColor& ink) {
  constexpr int kWidest = 150;
  const QString shown = painter_.fontMetrics().elidedText(label.simplified(), Qt::ElideRight, kWidest);
  QRectF box({}, sizeOf(shown));
  const double across = radius + 1.5 + box.width() / 2;
  const double up = radius + 1.5 + box.height() / 2;
  for (const QPointF offset : {QPointF(across, 0), QPointF(-across, 0), QPointF(0, -up), QPointF(0, up)}) {
    box.moveCenter(dot + offset);
    if (area_.contains(box) && tryAt(box, shown, ink)) return;
  }
}

void MapLabels::placeOn(QPointF point, const QString& label, const QColor& ink) {
  QRectF box({}, sizeOf(label));
  box.moveCenter(point);
  tryAt(movedInside(box, area_), label, ink);
}

bool MapLabels::tryAt(const QRectF& box, const QString& label, const QColor& ink) {
  if (std::any_of(taken_.begin(), taken_.end(), [&](const QRectF& other) { return other.intersects(box); }))
    return false;
  taken_.push_back(box.adjusted(-2, -1, 2, 1));
  placed_.push_back(box);
  painter_.fillRect(box, ground_);
  painter_.setPen(ink);
  painter_.drawText(box, Qt::AlignCenter | kPlainLine, label);
  return true;
}

void paintCallout(QPainter& painter, QPointF point, const QRectF& area, const QString& content) {
  constexpr double kLine = 16;
  constexpr double kPadding = 7;
  constexpr double kClearance = 10;
  QFont font = QApplication::font();
  font.setPixelSize(12);
  painter.setFont(font);
  QStringList lines = content.split('\n');
  int width = 0;
  for (QString& line : lines) {
    line =
        painter.fontMetrics().elidedText(line, Qt::ElideRight, static_cast<int>(area.width() - 4 * kPadding));
    width = std::max(width, painter.fontMetrics().horizontalAdvance(line));
  }
  QRectF box(0, 0, width + 2 * kPadding, kLine * static_cast<double>(lines.size()) + kPadding);
  box.moveBottomLeft(point + QPointF(kClearance, -kClearance));
  if (box.top() < area.top()) box.moveTop(point.y() + 2 * kClearance);
  box = movedInside(box, area.adjusted(1, 1, -1, -1));

  painter.setPen(theme().faint);
  painter.setBrush(theme().card);
  painter.drawRoundedRect(box, 5, 5);
  for (int index = 0; index < lines.size(); ++index) {
    painter.setPen(index == 0 ? theme().text : theme().muted);
    painter.drawText(QRectF(box.left() + kPadding, box.top() + kPadding / 2 + index * kLine, width, kLine),
                     Qt::AlignVCenter | kPlainLine, lines[index]);
  }
}

}  // namespace ks::ui
