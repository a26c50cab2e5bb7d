#include "ui/profile/roofline_list.h"

#include <QPainter>
#include <QScrollBar>
#include <algorithm>
#include <cmath>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr const char* kKey =
    "A kernel's ceiling is the lower of what memory and arithmetic allow at its operations a byte. Click a "
    "kernel for its figures, or double-click for its card.";

}  // namespace

RooflineList::RooflineList() : PaintedView("rooflineList") {
  setAccessibleName("Kernels and their ceilings");
  setMinimumSize(340, 110);
  setFocusPolicy(Qt::StrongFocus);
}

void RooflineList::setScene(RooflineScene scene) {
  const auto selectedIn = [](const RooflineScene& any) {
    return any.selected < 0 ? nullptr : &any.entries[any.selected];
  };
  const RooflineScene::Entry* before = selectedIn(scene_);
  const RooflineScene::Entry* now = selectedIn(scene);
  if (now != nullptr && (before == nullptr || !before->kernel.is(now->kernel))) reveal_ = true;
  setAccessibleDescription(now != nullptr ? now->description() : QString());
  scene_ = std::move(scene);
  refresh();
}

void RooflineList::arrange() {
  scale_ = std::clamp(std::min(height() / 330.0, width() / 500.0), 1.0, 1.4);
  pitch_ = std::round((height() < 260 ? 19 : 22) * scale_);
  scrollOver(QRectF(rect()).adjusted(0, pitch_, 0, 0), pitch_ * static_cast<double>(scene_.entries.size()));
  if (!std::exchange(reveal_, false) || scene_.selected < 0) return;
  const QRectF row = rowOf(scene_.selected);
  const double beyond = row.top() < pitch_ ? row.top() - pitch_ : std::max(0.0, row.bottom() - height());
  findChild<QScrollBar*>()->setValue(scrolled() + qRound(beyond));
}

QRectF RooflineList::rowOf(int entry) const {
  return {0, (entry + 1) * pitch_ - scrolled(), 1.0 * width() - kScrollWidth, pitch_};
}

int RooflineList::entryAt(const QPointF& place) const {
  const auto entry = static_cast<int>((place.y() + scrolled()) / pitch_) - 1;
  return place.y() >= pitch_ && entry < std::ssize(scene_.entries) ? entry : -1;
}

RooflineList::Columns RooflineList::columnsOf(const QRectF& row) const {
  double right = row.right() - 2;
  const auto take = [&](double wide, double gap) {
    const QRectF cell(right - wide * scale_, row.top(), wide * scale_, row.height());
    right = cell.left() - gap * scale_;
    return cell;
  };
  const double room = row.width() / scale_;
  Columns columns;
  columns.bound = take(62, 10);
  columns.share = take(52, 0);
  columns.bar = take(std::clamp(room - 400, 36.0, 80.0), 10);
  if (room > 560) columns.rate = take(84, 6);
  columns.time = take(40, 4);
  columns.name = {QPointF(6 * scale_, row.top()), QPointF(right, row.bottom())};
  return columns;
}

void RooflineList::draw(QPainter& painter) {
  const QRectF header(0, 0, width() - kScrollWidth, pitch_);
  const Columns columns = columnsOf(header);
  painter.setFont(fontOf(qRound(11 * scale_)));
  paintText(painter, columns.name, "Kernel", theme().muted);
  paintText(painter, columns.time, "Time", theme().muted, Qt::AlignRight);
  if (!columns.rate.isEmpty()) paintText(painter, columns.rate, "Achieved", theme().muted, Qt::AlignRight);
  paintText(painter, columns.bar | columns.share, "Share reached", theme().muted);
  paintText(painter, columns.bound, "Ceiling", theme().muted);
  painter.fillRect(QRectF(0, pitch_ - 1, header.width(), 1), theme().border);

  painter.setClipRect(QRectF(rect()).adjusted(0, pitch_, 0, 0));
  painter.setFont(fontOf(qRound(12 * scale_)));
  for (int index = 0; index < std::ssize(scene_.entries); ++index) {
    if (rowOf(index).intersects(rect())) drawRow(painter, index);
  }
  drawFootnote(painter);
}

// Where the rows leave room, the selected entry is explained under them.
void RooflineList::drawFootnote(QPainter& painter) const {
  const double padding = 9 * scale_;
  const QString words = scene_.selected >= 0 ? scene_.entries[scene_.selected].description() : kKey;
  const QRectF room = QRectF(rect()).adjusted(padding, 0, -padding - kScrollWidth, -padding);
  const QRectF box = painter.boundingRect(room, Qt::AlignBottom | Qt::TextWordWrap, words);
  if (box.top() - 1.5 * padding < rowOf(static_cast<int>(scene_.entries.size())).top()) return;
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().field);
  painter.drawRoundedRect(QRectF(0, box.top() - padding, width() - kScrollWidth, box.height() + 2 * padding),
                          6, 6);
  painter.setPen(scene_.selected >= 0 ? theme().text : theme().muted);
  painter.drawText(room, Qt::AlignBottom | Qt::TextWordWrap, words);
}

void RooflineList::drawRow(QPainter& painter, int index) const {
  const RooflineScene::Entry& entry = scene_.entries[index];
  const Standing& standing = entry.standing;
  const QRectF row = rowOf(index);
  const Columns columns = columnsOf(row);
  if (index == scene_.selected) {
    painter.setPen(hasFocus() ? QPen(theme().accent, 1) : QPen(Qt::NoPen));
    painter.setBrush(theme().hover);
    painter.drawRoundedRect(row.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
  }
  paintText(painter, columns.name, entry.title + (standing.fromMoves ? "*" : ""), theme().text);
  paintText(painter, columns.time, entry.timeShare < 0.005 ? "<1%" : formatCount(100 * entry.timeShare) + "%",
            theme().muted, Qt::AlignRight);

  const bool known = standing.bound != Standing::Bound::Unknown;
  const bool inOperations =
      known ? standing.bound == Standing::Bound::Arithmetic : standing.operationsPerSecond > 0;
  const double rate = inOperations ? standing.operationsPerSecond : standing.bytesPerSecond;
  if (!columns.rate.isEmpty() && rate > 0)
    paintText(painter, columns.rate, formatRate(rate, inOperations ? "FLOP" : "B"), theme().muted,
              Qt::AlignRight);
  if (!known)
    return paintText(painter, columns.bar | columns.bound, rate > 0 ? "no ceiling yet" : "not counted",
                     theme().muted);

  const QColor colour = colourOf(standing.bound);
  QRectF bar(columns.bar.left(), row.center().y() - 4 * scale_, columns.bar.width(), 8 * scale_);
  painter.setPen(Qt::NoPen);
  painter.setBrush(withAlpha(theme().faint, 0.25));
  painter.drawRoundedRect(bar, 2, 2);
  bar.setWidth(std::clamp(bar.width() * standing.share, 1.5, bar.width()));
  painter.setBrush(colour);
  painter.drawRoundedRect(bar, 2, 2);
  const QString share = standing.share > 1 ? ">100%" : formatPercent(standing.share);
  paintText(painter, columns.share, standing.share < 0.001 ? "<0.1%" : share, theme().text, Qt::AlignRight);
  paintText(painter, columns.bound, nameOf(standing.bound), colour);
}

QString RooflineList::describe(const QPointF& place) const {
  if (const int entry = entryAt(place); entry >= 0) return scene_.entries[entry].description();
  return place.y() < pitch_ ? kKey : QString();
}

}  // namespace ks::ui
