#include "ui/warps/occupancy_picture.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <limits>

#include "gpu/warps/launch.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/ink.h"
#include "ui/common/lettering.h"
#include "ui/warps/warp_scene.h"

namespace ks::ui {
namespace {

constexpr double kCaptionHeight = 16;

QString factorText(int factor, int value) {
  return factor == OccupancyCase::kShared ? formatKilobytes(value) : formatCount(value);
}

}  // namespace

OccupancyCase::Factor OccupancyCase::factor(int which) const {
  if (which == kThreads) return {"Threads a block", 1, warps::kMaxBlockThreads, warps::kLanes};
  if (which == kRegisters) return {"Registers a thread", 1, 255, 8};
  return {"Shared memory a block", 0, limits.sharedBytes - limits.reservedSharedBytes, 1024};
}

OccupancyCase OccupancyCase::with(int which, int value) const {
  OccupancyCase other = *this;
  other.values[which] = std::clamp(value, factor(which).least, factor(which).most);
  return other;
}

lab::Kernel OccupancyCase::kernel() const {
  // The grid is taken to be large enough.
  const Shape shape{std::numeric_limits<int>::max(), values[kThreads],
                    static_cast<std::size_t>(values[kShared])};
  return {
      .row = {.activity = Activity::Kernel, .shape = shape, .footprint = {.registers = values[kRegisters]}},
      .device = {.backend = Backend::Cuda, .limits = limits}};
}

lab::Occupancy OccupancyCase::occupancy() const {
  const lab::Kernel launch = kernel();
  return lab::occupancyOf(launch.device, launch.row.shape, launch.row.footprint);
}

QString OccupancyCase::explanation() const {
  const lab::Occupancy found = occupancy();
  QString sentences = accountOf(kernel()).explanation;
  if (found.blocks == 0) sentences += " The launch would fail.";
  if (found.limit == lab::Occupancy::Limit::SharedMemory && found.share() < 1 &&
      limits.reservedSharedBytes > 0)
    sentences +=
        QString(" CUDA takes %1 more for each block.").arg(formatKilobytes(limits.reservedSharedBytes));
  if (values[kShared] > warps::kMaxSharedBytes) sentences += " A kernel must ask specially for over 48 KB.";
  return sentences + " The registers are your guess, as the model cannot know them.";
}

OccupancyPicture::OccupancyPicture() : PaintedView("occupancyPicture") {
  setAccessibleName("Occupancy");
  setMinimumSize(460, 250);
  describeView(this, "Click or drag along a curve to try that value.");
}

void OccupancyPicture::setCase(const OccupancyCase& shown) {
  case_ = shown;
  refresh();
}

QPointF OccupancyPicture::pointOf(int factor, int value) {
  settle();
  return zoom_ * QPointF(xOf(factor, value), curves_[factor].center().y());
}

void OccupancyPicture::arrange() {
  constexpr double kAxis = 22;
  constexpr double kBetween = 16;
  account_ = accountOf(case_.kernel());
  zoom_ = std::clamp(std::min(width() / 720.0, height() / 420.0), 1.0, 2.5);
  const QSizeF room = QSizeF(size()) / zoom_;
  const bool low = room.height() < 340;
  pixels_ = low ? 11 : 13;
  const QFontMetricsF metrics(fontOf(pixels_));
  const double needed = metrics.boundingRect({{}, room}, Qt::TextWordWrap, case_.explanation()).height();
  words_ = {0, 0, room.width(), (low ? 26 : 32) + std::max(needed, 2 * metrics.lineSpacing())};
  const double middle = low ? 80 : 108;
  warps_ = {0, words_.bottom(), 0.55 * room.width() - kBetween, middle};
  limits_ = {0.55 * room.width(), words_.bottom(), 0.45 * room.width(), middle};
  const double top = warps_.bottom() + (low ? 8 : 18) + kCaptionHeight + 6;
  const double each = (room.width() - 2 * kBetween - 6) / OccupancyCase::kFactors;
  for (int factor = 0; factor < OccupancyCase::kFactors; ++factor)
    curves_[factor] = {factor * (each + kBetween) + kAxis, top, each - kAxis,
                       room.height() - top - 2 * kCaptionHeight};
}

void OccupancyPicture::draw(QPainter& painter) {
  painter.scale(zoom_, zoom_);
  const QRectF title(0, 0, words_.width(), 20);
  painter.setFont(fontOf(15, true));
  paintText(painter, title, account_.heading, theme().text);
  const double used = widthOf(account_.heading, painter.font()) + 10;
  painter.setFont(fontOf(11));
  paintText(painter, title.adjusted(used, 0, 0, 0), case_.card, theme().muted, Qt::AlignRight);
  painter.setFont(fontOf(pixels_));
  painter.setPen(theme().text);
  painter.drawText(words_.adjusted(0, title.height() + 2, 0, 0), Qt::TextWordWrap, case_.explanation());

  drawWarps(painter);
  drawLimits(painter);
  for (int factor = 0; factor < OccupancyCase::kFactors; ++factor) drawCurve(painter, factor);
}

void OccupancyPicture::drawWarps(QPainter& painter) const {
  constexpr int kColumns = 16;
  const lab::Occupancy occupancy = case_.occupancy();
  painter.setFont(fontOf(11));
  paintText(painter, {warps_.topLeft(), QSizeF(warps_.width(), kCaptionHeight)},
            "One multiprocessor's warps, numbered by block", theme().muted);
  const QSizeF cell(warps_.width() / kColumns,
                    std::min(warps_.width() / kColumns, (warps_.height() - kCaptionHeight - 2) / 4));
  painter.setFont(fontOf(10));
  for (int warp = 0; warp < occupancy.mostWarps; ++warp) {
    const int row = warp / kColumns;
    const QRectF rect(
        warps_.topLeft() + QPointF(warp % kColumns * cell.width(), kCaptionHeight + 2 + row * cell.height()),
        cell - QSizeF(2, 2));
    const int block = warp < occupancy.warps ? warp / (occupancy.warps / occupancy.blocks) : -1;
    const QColor fill = block < 0 ? theme().grid : numberColour(block);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect, 3, 3);
    if (block >= 0)
      paintText(painter, rect.adjusted(-3, 0, 3, 0), QString::number(block + 1), inkOn(fill),
                Qt::AlignHCenter);
  }
}

void OccupancyPicture::drawLimits(QPainter& painter) const {
  constexpr double kName = 92;
  constexpr double kValue = 30;
  painter.setFont(fontOf(11));
  paintText(
      painter, {limits_.topLeft(), QSizeF(limits_.width(), kCaptionHeight)},
      firstThatFits({account_.legend, "Blocks that fit, by each limit"}, limits_.width(), painter.font()),
      theme().muted);
  QRectF row(limits_.left(), limits_.top() + kCaptionHeight + 1, limits_.width(),
             std::min(23.0, (limits_.height() - kCaptionHeight - 1) / 4));
  const QColor tightest = case_.occupancy().share() < 1 ? theme().warm : theme().accent;
  for (const OccupancyAccount::Bar& bar : account_.bars) {
    const QRectF filled(row.left() + kName, row.center().y() - 4.5,
                        (row.width() - kName - kValue) * bar.length, 9);
    painter.setFont(fontOf(11, bar.limits));
    paintText(painter, row, bar.label, theme().text);
    painter.fillRect(filled, bar.limits ? tightest : theme().border);
    paintText(painter, {filled.right() + 4, row.top(), kValue, row.height()}, bar.value, theme().text);
    row.translate(0, row.height());
  }
}

double OccupancyPicture::xOf(int factor, int value) const {
  return curves_[factor].left() + curves_[factor].width() * value / case_.factor(factor).most;
}

void OccupancyPicture::drawCurve(QPainter& painter, int factor) const {
  const Theme& colours = theme();
  const OccupancyCase::Factor range = case_.factor(factor);
  const QRectF& box = curves_[factor];
  const int most = case_.occupancy().mostWarps;
  const auto pointAt = [&](int value) {
    return QPointF(xOf(factor, value),
                   box.bottom() - box.height() * case_.with(factor, value).occupancy().share());
  };

  painter.setFont(fontOf(10));
  for (int warps = 0; warps <= most; warps += 16) {
    const double y = box.bottom() - box.height() * warps / most;
    painter.fillRect(QRectF(box.left(), y - 0.5, box.width(), 1), warps == 0 ? colours.faint : colours.grid);
    paintText(painter, {box.left() - 22, y - 7, 18, 14}, QString::number(warps), colours.muted,
              Qt::AlignRight);
  }
  const int unit = factor == OccupancyCase::kShared ? 1024 : 1;
  const int tick = unit * static_cast<int>(std::bit_ceil(static_cast<unsigned>(range.most / unit / 4)));
  for (int value = 0; value <= range.most; value += tick) {
    const QString label = QString::number(value / unit);
    const double width = widthOf(label, painter.font());
    paintText(
        painter,
        {std::min(xOf(factor, value) - width / 2, box.right() + 6 - width), box.bottom() + 1, width, 14},
        label, colours.muted);
  }
  painter.setFont(fontOf(11));
  const QRectF across(box.left() - 22, box.bottom() + kCaptionHeight - 1, box.width() + 28, kCaptionHeight);
  const QString value = factorText(factor, case_.values[factor]);
  const QString guess = factor == OccupancyCase::kRegisters ? " (your guess)" : "";
  paintText(painter, across, range.title + QString(factor == OccupancyCase::kShared ? ", KB" : ""),
            colours.muted, Qt::AlignHCenter);
  const QRectF above(across.left(), box.top() - kCaptionHeight - 6, across.width() - 6, kCaptionHeight);
  paintText(painter, above, "Warps", colours.muted);
  painter.setFont(fontOf(11, true));
  paintText(painter, above, "at " + value + guess, colours.text, Qt::AlignRight);

  // Each resource is handed out in whole units, so a value holds down to the step before it.
  const int step = factor == OccupancyCase::kShared ? 128 : range.step;
  QPolygonF line;
  for (int from = 0; from < range.most; from += step) {
    const QPointF end = pointAt(std::min(from + step, range.most));
    if (line.isEmpty() || line.back().y() != end.y()) line << QPointF(xOf(factor, from), end.y()) << end;
    line.back() = end;
  }
  painter.setPen(Qt::NoPen);
  painter.setBrush(withAlpha(colours.accent, 0.12));
  painter.drawPolygon(QPolygonF(line) << box.bottomRight() << box.bottomLeft());
  painter.setPen(QPen(colours.accent, 1.6));
  painter.drawPolyline(line);

  const QPointF here = pointAt(case_.values[factor]);
  painter.setPen(QPen(colours.warm, 1, Qt::DashLine));
  painter.drawLine(here, QPointF(here.x(), box.bottom()));
  painter.setPen(QPen(colours.card, 1.5));
  painter.setBrush(colours.warm);
  painter.drawEllipse(here, 5, 5);
}

int OccupancyPicture::factorAt(const QPointF& point) const {
  for (int factor = 0; factor < OccupancyCase::kFactors; ++factor)
    if (curves_[factor].adjusted(-6, -6, 6, 14).contains(point / zoom_)) return factor;
  return -1;
}

int OccupancyPicture::valueAt(int factor, const QPointF& point) const {
  const OccupancyCase::Factor range = case_.factor(factor);
  const double share = (point.x() / zoom_ - curves_[factor].left()) / curves_[factor].width();
  const int value = range.step * static_cast<int>(std::lround(share * range.most / range.step));
  return std::clamp(value, range.least > 0 ? range.step : 0, range.most);
}

QString OccupancyPicture::describe(const QPointF& point) const {
  const int factor = factorAt(point);
  if (factor < 0) return account_.help;
  const int value = valueAt(factor, point);
  return QString("%1: %2\n%3")
      .arg(case_.factor(factor).title, factorText(factor, value),
           accountOf(case_.with(factor, value).kernel()).heading);
}

void OccupancyPicture::mousePressEvent(QMouseEvent* event) {
  held_ = factorAt(event->position());
  mouseMoveEvent(event);
}

void OccupancyPicture::mouseMoveEvent(QMouseEvent* event) {
  if (held_ >= 0 && event->buttons().testFlag(Qt::LeftButton))
    Q_EMIT valueChosen(held_, valueAt(held_, event->position()));
}

}  // namespace ks::ui
