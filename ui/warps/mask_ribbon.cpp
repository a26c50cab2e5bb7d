#include "ui/warps/mask_ribbon.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/warps/step_wording.h"

namespace ks::ui {
namespace {

constexpr double kRibbonText = 14;
constexpr double kRibbonGutter = 38;

}  // namespace

MaskRibbon::MaskRibbon() : PaintedView("maskRibbon") {
  setAccessibleName("Active lanes over time");
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(200, 80);
  describeView(this, "Left and Right step by instruction. Home and End go to the warp's first and last.");
}

void MaskRibbon::setScene(const WarpScene& scene) {
  const bool same = scene.trace == scene_.trace;
  scene_ = scene;
  if (!same) refresh();
  update();
}

QPointF MaskRibbon::pointOf(int step) {
  settle();
  return {xOf(step + 0.5), band_.center().y()};
}

double MaskRibbon::xOf(double step) const {
  return band_.left() + band_.width() * step / scene_.stepCount();
}

double MaskRibbon::weightOf(int step) const {
  if (!scene_.isEvent(step)) return 0;
  const warps::Access* access = scene_.accessAt(step);
  if (scene_.faultAt(step) != nullptr) return 7;
  if (access != nullptr && access->faulty != 0) return 6;
  if (scene_.trace->steps[step].kind == warps::Step::Kind::Barrier) return 5;
  return access != nullptr ? 1 + 3 * wasteOf(*access) : 2;
}

void MaskRibbon::arrange() {
  columns_.clear();
  if (scene_.empty()) return;
  markHeight_ = std::clamp(0.14 * height(), 11.0, 24.0);
  band_ = QRectF(rect()).adjusted(kRibbonGutter, kRibbonText + 5 + markHeight_, -4, -kRibbonText - 1);
  const int steps = scene_.stepCount();
  const int count = std::clamp(static_cast<int>(band_.width() / 1.5), 1, steps);
  for (int column = 0; column < count; ++column) {
    const int first = column * steps / count;
    const int end = (column + 1) * steps / count;
    Column made{(first + end) / 2};
    double most = 0;
    for (int step = first; step < end; ++step) {
      const double weight = weightOf(step);
      if (weight > most) made.event = step;
      most = std::max(most, weight);
    }
    columns_.push_back(made);
  }
}

void MaskRibbon::draw(QPainter& painter) {
  if (scene_.empty()) return;
  const Theme& colours = theme();
  const warps::Trace& trace = *scene_.trace;
  const QRectF title(0, 0, width() - 4, kRibbonText);
  const QString heading =
      trace.totalSteps > scene_.stepCount() ? "Active lanes, in part" : "Active lanes over time";
  const QString at = formatCount(static_cast<double>(trace.firstStep + scene_.index + 1)) + " of " +
                     formatCount(static_cast<double>(trace.totalSteps));

  painter.setFont(fontOf(11, true));
  paintText(painter, title, heading, colours.text);
  const QRectF rest = title.adjusted(widthOf(heading, painter.font()) + 8, 0, 0, 0);
  painter.setFont(fontOf(11));
  paintText(painter, rest, firstThatFits({"instruction " + at, at}, rest.width(), painter.font()),
            colours.muted, Qt::AlignRight);

  painter.setFont(fontOf(10));
  const auto name = [&](double top, const QString& content, Qt::Alignment alignment) {
    paintText(painter, {0, top, kRibbonGutter - 3, 12}, content, colours.muted, alignment);
  };
  name(band_.top() - 14, "Waste", Qt::AlignLeft);
  name(band_.top() - 1, "0", Qt::AlignRight);
  if (band_.height() > 44) name(band_.center().y() - 6, "Lane", Qt::AlignLeft);
  name(band_.bottom() - 11, "31", Qt::AlignRight);
  name(band_.bottom() + 2, "Line", Qt::AlignLeft);
  drawMask(painter);
  drawMarks(painter);
  drawLines(painter);

  const double half = std::max(2.0, (xOf(1) - xOf(0)) / 2);
  const double top = band_.top() - markHeight_ - 3;
  painter.setPen(QPen(colours.text, 1.5));
  painter.setBrush(Qt::NoBrush);
  painter.drawRoundedRect(QRectF(xOf(scene_.index + 0.5) - half, top, 2 * half, band_.bottom() + 1 - top), 2,
                          2);
}

void MaskRibbon::drawMask(QPainter& painter) const {
  const double pitch = band_.width() / static_cast<double>(columns_.size());
  const double row = band_.height() / warps::kLanes;
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (int lane = 0; lane < warps::kLanes; ++lane) {
    const auto stateAt = [&](int column) {
      const warps::Step& step = scene_.trace->steps[columns_[column].middle];
      return hasLane(step.active, lane) ? 2 : hasLane(step.alive, lane) ? 1 : 0;
    };
    for (int first = 0, end = 0; first < std::ssize(columns_); first = end) {
      const int state = stateAt(first);
      while (end < std::ssize(columns_) && stateAt(end) == state) ++end;
      if (state == 0) continue;
      painter.fillRect(
          QRectF(band_.left() + first * pitch, band_.top() + lane * row, (end - first) * pitch, row),
          state == 2 ? blend(laneColour(lane), theme().card, 0.4) : theme().grid);
    }
  }
  // Seams show the lanes and the instructions, where there is room.
  const QColor seam = withAlpha(theme().card, 0.75);
  for (int lane = 1; lane < warps::kLanes; ++lane) {
    if (row >= 4 || lane % 8 == 0)
      painter.fillRect(QRectF(band_.left(), band_.top() + lane * row, band_.width(), 1), seam);
  }
  for (int column = 1; pitch >= 5 && column < std::ssize(columns_); ++column)
    painter.fillRect(QRectF(band_.left() + column * pitch - 0.5, band_.top(), 1, band_.height()), seam);
  painter.setRenderHint(QPainter::Antialiasing);
}

void MaskRibbon::drawMarks(QPainter& painter) const {
  const Theme& colours = theme();
  const double width = std::clamp(band_.width() / static_cast<double>(columns_.size()) - 1, 1.2, 7.0);
  const double base = band_.top() - 2;
  painter.setPen(Qt::NoPen);
  for (const Column& column : columns_) {
    if (column.event < 0) continue;
    const warps::Step& step = scene_.trace->steps[column.event];
    const warps::Access* access = scene_.accessAt(column.event);
    const double x = xOf(column.event + 0.5);
    const auto bar = [&](double share, const QColor& colour) {
      painter.fillRect(QRectF(x - width / 2, base - share * markHeight_, width, share * markHeight_), colour);
    };
    if (scene_.faultAt(column.event) != nullptr || (access != nullptr && access->faulty != 0)) {
      bar(1, colours.rose);
      const double row = band_.height() / warps::kLanes;
      for (const int lane : lanesIn(access != nullptr ? access->faulty : step.active))
        painter.fillRect(QRectF(x - width / 2, band_.top() + lane * row, width, row + 0.5), colours.rose);
    } else if (access != nullptr) {
      // These have costs that the model does not count.
      const bool uncounted =
          access->space == warps::Space::Local || access->kind == warps::Access::Kind::Atomic;
      bar(0.3 + 0.7 * wasteOf(*access), wasteOf(*access) > 0 ? colours.warm
                                        : uncounted          ? colours.muted
                                                             : colours.green);
    } else if (step.kind == warps::Step::Kind::Barrier) {
      painter.fillRect(QRectF(x - 1, base - markHeight_ / 2, 2, band_.bottom() - base + markHeight_ / 2),
                       colours.text);
    } else {
      painter.setBrush(diverges(step) ? colours.warm : colours.accent);
      const QPointF middle(x, base - 3.5);
      const double radius = std::max(width / 2, 2.5);
      if (diverges(step)) {
        painter.drawPolygon(QPolygonF(
            {middle + QPointF(-radius, -3), middle + QPointF(radius, -3), middle + QPointF(0, 3.5)}));
      } else {
        painter.drawEllipse(middle, radius, radius);
      }
    }
  }
}

void MaskRibbon::drawLines(QPainter& painter) const {
  const std::vector<warps::Step>& steps = scene_.trace->steps;
  const auto labelAt = [&](double x, int line) {
    const double width = widthOf(QString::number(line), painter.font());
    return QRectF(std::min(x - width / 2, band_.right() + 4 - width), band_.bottom() + 2, width, 12);
  };
  const int current = scene_.step().line;
  const QRectF own = labelAt(xOf(scene_.index + 0.5), current);
  if (current > 0) paintText(painter, own, QString::number(current), theme().accent);
  double free = 0;
  for (int first = 0, end = 0; first < std::ssize(steps); first = end) {
    const int line = steps[first].line;
    while (end < std::ssize(steps) && steps[end].line == line) ++end;
    const QRectF box(xOf(first), band_.bottom() + 2, xOf(end) - xOf(first), 12);
    if (line == 0 || box.width() < 6) continue;
    painter.fillRect(QRectF(box.left(), box.top() - 2, 1, 4), theme().faint);
    const QRectF label = labelAt(box.center().x(), line);
    if (label.left() < free || label.adjusted(-2, 0, 2, 0).intersects(own) ||
        (first <= scene_.index && scene_.index < end))
      continue;
    paintText(painter, label, QString::number(line), theme().muted);
    free = label.right() + 2;
  }
}

/// A mark close by draws the pointer to itself.
int MaskRibbon::stepAt(const QPointF& point) const {
  const double share = (point.x() - band_.left()) / band_.width();
  int found = std::clamp(static_cast<int>(std::floor(share * scene_.stepCount())), 0, scene_.stepCount() - 1);
  double nearest = 3;
  for (const Column& column : columns_) {
    const double distance = std::abs(xOf(column.event + 0.5) - point.x());
    if (column.event < 0 || distance >= nearest) continue;
    nearest = distance;
    found = column.event;
  }
  return found;
}

QString MaskRibbon::describe(const QPointF& point) const {
  if (scene_.empty()) return {};
  if (point.x() < band_.left() || point.y() < kRibbonText) {
    return "Each row is a lane: coloured while it is active, grey while it waits, and blank once it has "
           "left. Above "
           "them, a bar is an access, taller the more it wastes; a triangle is a divergent branch, and a dot "
           "a "
           "shuffle or vote. A line across is a barrier, and red marks a fault.";
  }
  WarpScene there = scene_;
  there.index = stepAt(point);
  const StepWords words = wordsOf(there);
  return QString("Line %1: %2, %3\n%4")
      .arg(QString::number(there.step().line), words.figure, words.remark, there.instruction());
}

void MaskRibbon::mousePressEvent(QMouseEvent* event) {
  mouseMoveEvent(event);
}

void MaskRibbon::mouseMoveEvent(QMouseEvent* event) {
  settle();
  if (!scene_.empty() && event->buttons().testFlag(Qt::LeftButton))
    Q_EMIT momentChosen(scene_.momentAt(stepAt(event->position())));
}

void MaskRibbon::keyPressEvent(QKeyEvent* event) {
  if (scene_.empty()) return PaintedView::keyPressEvent(event);
  warps::Moment moment = scene_.momentAt(scene_.index);
  switch (event->key()) {
    case Qt::Key_Left:
      --moment.step;
      break;
    case Qt::Key_Right:
      ++moment.step;
      break;
    case Qt::Key_Home:
      moment.step = 0;
      break;
    case Qt::Key_End:
      moment.step = scene_.trace->totalSteps - 1;
      break;
    default:
      return PaintedView::keyPressEvent(event);
  }
  Q_EMIT momentChosen(moment);
}

}  // namespace ks::ui
