#include "ui/warps/lanes_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/profile/source_view.h"

namespace ks::ui {
namespace {

constexpr double kTitleHeight = 20;
constexpr double kFooterHeight = 17;
constexpr int kFigurePixels = 17;

}  // namespace

LanesView::LanesView() : PaintedView("lanes") {
  setAccessibleName("Lanes");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setMinimumSize(420, 170);
  describeView(
      this,
      "Left and Right step by access, or with Shift by line. Up and Down choose a lane, and Space plays.");
}

void LanesView::setScene(const WarpScene& scene, const QString& note) {
  scene_ = scene;
  note_ = note;
  refresh();
}

QPointF LanesView::pointOf(int lane) {
  settle();
  return zoom_ * QPointF(diagram_.middleOf(lane), diagram_.area.top() - 8);
}

void LanesView::arrange() {
  diagram_ = {};
  if (scene_.empty()) return;
  zoom_ = std::clamp(std::min(width() / 720.0, height() / 290.0), 1.0, 2.5);
  size_ = QSizeF(size()) / zoom_;
  words_ = wordsOf(scene_);
  figureWidth_ = std::max(96.0, widthOf(words_.figure, fontOf(kFigurePixels, true)));

  // Room for two lines is kept, so that the lanes stay put from step to step.
  const bool low = size_.height() < 240;
  const double usual = low ? 30 : 34;
  const double room = size_.width() - figureWidth_ - 14;
  double taken = layOutSentence(room, low ? 12 : 13);
  if (taken > usual) {
    taken = layOutSentence(room, low ? 11 : 12);
  } else if (sentence_.lineCount() == 2 && sentence_.lineAt(1).naturalTextWidth() < 0.15 * room) {
    layOutSentence(0.8 * room, low ? 12 : 13);  // so that no word is left alone
  }
  const double top = kTitleHeight + std::min(std::max(taken, usual), size_.height() - 120) + (low ? 6 : 11);
  diagram_ = LaneDiagram(scene_, QRectF(0, top, size_.width() - 2, size_.height() - top - kFooterHeight - 3));
}

/// Returns its height.
double LanesView::layOutSentence(double width, int pixels) {
  QString plain;
  QList<QTextLayout::FormatRange> names;
  QTextCharFormat strong;
  strong.setFontWeight(QFont::DemiBold);
  const QStringList parts = words_.sentence.simplified().split('`');
  for (qsizetype index = 0; index < parts.size(); ++index) {
    if (index % 2 == 1)
      names.append({static_cast<int>(plain.size()), static_cast<int>(parts[index].size()), strong});
    plain += parts[index];
  }
  sentence_.setText(plain);
  sentence_.setFont(fontOf(pixels));
  sentence_.setFormats(names);
  sentence_.beginLayout();
  double bottom = 0;
  for (QTextLine line = sentence_.createLine(); line.isValid(); line = sentence_.createLine()) {
    line.setLineWidth(width);
    line.setPosition({0, bottom});
    bottom += pixels + (pixels > 12 ? 4 : 3);
  }
  sentence_.endLayout();
  return bottom;
}

void LanesView::draw(QPainter& painter) {
  if (scene_.empty()) return paintNote(painter, rect(), note_);
  painter.scale(zoom_, zoom_);
  drawHeader(painter);
  const warps::Mask pointed = pointer_ ? lanesAt(*pointer_) : 0;
  diagram_.paint(painter, pointed);

  const int lane = pointed != 0 && !hasLane(pointed, scene_.lane) ? std::countr_zero(pointed) : scene_.lane;
  const QPointF tip(diagram_.middleOf(lane), diagram_.boxes.front().rect.top() - 1);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().text);
  painter.drawPolygon(QPolygonF({tip, tip + QPointF(-3.5, -4.5), tip + QPointF(3.5, -4.5)}));
  drawFooter(painter, lane);
}

void LanesView::drawHeader(QPainter& painter) const {
  const Theme& colours = theme();
  const QString where =
      QString("Block %1, warp %2 · model")
          .arg(placeText(scene_.result->launch.grid, scene_.trace->block), formatCount(scene_.trace->warp));
  const QString line = scene_.step().line > 0 ? QString("Line %1").arg(scene_.step().line) : "No line";
  const double left = widthOf(line, fontOf(12, true)) + 8;
  const double right = widthOf(where, fontOf(11)) + 10;
  const QRectF title(0, 0, size_.width(), kTitleHeight - 3);
  painter.setFont(fontOf(12, true));
  paintText(painter, title, line, colours.accent);
  painter.setFont(codeFont(12));
  paintText(painter, title.adjusted(left, 0, -right, 0), scene_.sourceLine(), colours.muted);
  painter.setFont(fontOf(11));
  paintText(painter, title, where, colours.muted, Qt::AlignRight);

  painter.setPen(colours.text);
  sentence_.draw(&painter, {0, kTitleHeight});
  const QRectF figure(size_.width() - figureWidth_, kTitleHeight - 2, figureWidth_, 20);
  painter.setFont(fontOf(kFigurePixels, true));
  paintText(painter, figure, words_.figure, colours.*words_.tone, Qt::AlignRight);
  painter.setFont(fontOf(11));
  paintText(painter, {figure.bottomLeft(), QSizeF(figureWidth_, 13)}, words_.remark, colours.muted,
            Qt::AlignRight);
}

void LanesView::drawFooter(QPainter& painter, int lane) const {
  constexpr double kSwatch = 12;
  const QRectF row(0, size_.height() - kFooterHeight, size_.width(), kFooterHeight);
  const QString reading = laneText(scene_, lane);
  painter.setFont(fontOf(11));
  paintText(painter, row, reading, theme().text, Qt::AlignRight);
  const double end = row.right() - widthOf(reading, painter.font()) - 8;
  double x = diagram_.area.left();
  double needed = 0;
  for (const LaneDiagram::Key& key : diagram_.keys)
    needed += kSwatch + 16 + widthOf(key.text, painter.font());
  if (x + needed > end) x = 0;
  for (const LaneDiagram::Key& key : diagram_.keys) {
    const double width = widthOf(key.text, painter.font());
    if (x + kSwatch + 4 + width > end) break;
    for (int part = 0; part < (key.fill.isValid() ? 1 : 3); ++part) {
      painter.fillRect(QRectF(x + part * kSwatch / 3, row.center().y() - 5, kSwatch - part * kSwatch / 3, 10),
                       key.fill.isValid() ? key.fill : laneColour(2 + 12 * part));
    }
    paintText(painter, {x + kSwatch + 4, row.top(), width, row.height()}, key.text, theme().muted);
    x += kSwatch + 16 + width;
  }
}

warps::Mask LanesView::lanesAt(const QPointF& point) const {
  const LaneDiagram::Box* box = diagram_.boxAt(point / zoom_);
  return box != nullptr ? box->lanes : 0;
}

QString LanesView::describe(const QPointF& point) const {
  constexpr int kMostLanes = 4;
  if (scene_.empty()) return {};
  if (point.y() / zoom_ < kTitleHeight) return scene_.sourceLine() + "\n" + scene_.instruction();
  const LaneDiagram::Box* box = diagram_.boxAt(point / zoom_);
  if (box == nullptr) return {};
  const std::vector<int> lanes = lanesIn(box->lanes);
  QStringList lines;
  for (const int lane : lanes)
    if (lines.size() < kMostLanes) lines << laneText(scene_, lane);
  if (lanes.size() > kMostLanes) lines << "and " + countOf(lanes.size() - kMostLanes, "more lane");
  return lines.isEmpty() ? box->tip : lines.join('\n');
}

void LanesView::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position();
  update();
}

void LanesView::mousePressEvent(QMouseEvent* event) {
  if (const warps::Mask lanes = lanesAt(event->position())) Q_EMIT laneChosen(std::countr_zero(lanes));
}

void LanesView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

void LanesView::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) return PaintedView::keyPressEvent(event);
  Q_EMIT laneChosen(scene_.lane + (event->key() == Qt::Key_Down ? 1 : -1));
}

}  // namespace ks::ui
