#include "ui/profile/timeline_strip.h"

#include <QPainter>
#include <QPainterPath>
#include <map>

#include "ui/common/figure_mode.h"
#include "ui/common/ink.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/profile/timeline_style.h"

namespace ks::ui {
namespace {

using lab::Nanos;
using lab::Period;

constexpr double kNarrowestBar = 2;
constexpr double kNarrowestLabel = 44;

}  // namespace

LaneStrip::LaneStrip(const lab::Lane& lane, const Period& unfolded, const Period& view, const QRect& box,
                     double ratio, const std::vector<Ink>& inks)
    : id_(lane.id()), view_(view), box_(box) {
  const int columns = std::max(qRound(box.width() * ratio), 1);
  std::vector<float> busy(inks.size() * columns);  // nanoseconds, by column and kernel
  readSummaries(lane, columns, inks.size(), busy);
  readEvents(lane, columns, inks.size(), busy);
  stackColumns(busy, columns, ratio, inks);
  for (Period& gap : gaps_) gap = lane.gapAt(gap.to - 1, unfolded);  // whole, if the view cuts it
}

void LaneStrip::readSummaries(const lab::Lane& lane, int columns, std::size_t kernels,
                              std::vector<float>& busy) const {
  const double perColumn = static_cast<double>(view_.length()) / columns;
  const auto edge = [&](int column) { return view_.from + static_cast<Nanos>(column * perColumn); };
  for (int column = 0; column < columns && edge(column) < lane.foldedUntil(); ++column)
    for (std::size_t kernel = 0; kernel < lane.summaries().size(); ++kernel)
      busy[column * kernels + kernel] =
          static_cast<float>(lane.summaries()[kernel].busy({edge(column), edge(column + 1)}));
}

void LaneStrip::readEvents(const lab::Lane& lane, int columns, std::size_t kernels,
                           std::vector<float>& busy) {
  const Period view = view_;
  const double perColumn = static_cast<double>(view.length()) / columns;
  const double perPixel = static_cast<double>(view.length()) / box_.width();
  const auto wideBar = static_cast<Nanos>(kNarrowestBar * perPixel);
  const auto wideGap = static_cast<Nanos>(kNarrowestLabel * perPixel);
  Nanos covered = std::max(view.from, lane.foldedUntil());
  std::vector<Nanos> open;  // the ends of the bars that later ones may lie in
  int column = -1;
  Nanos columnEnd = view.from;
  float* sums = nullptr;
  lane.visit(view, [&](const lab::Event& event) {
    if (event.start - covered > wideGap) gaps_.push_back({covered, event.start});
    const Nanos end = std::min(event.end(), view.to);
    if (event.duration() >= wideBar) {
      while (!open.empty() && open.back() <= event.start + event.duration() / 2) open.pop_back();
      bars_.push_back({event, static_cast<int>(open.size())});
      open.push_back(event.end());
    } else {
      for (Nanos from = std::max(event.start, covered); from < end; from = columnEnd) {
        while (from >= columnEnd) {
          ++column;
          columnEnd =
              column + 1 == columns ? view.to : view.from + static_cast<Nanos>((column + 1) * perColumn);
          sums = &busy[column * kernels];
        }
        sums[event.kernel] += static_cast<float>(std::min(end, columnEnd) - from);
      }
    }
    covered = std::max(covered, end);
  });
  if (view.to - covered > wideGap) gaps_.push_back({covered, view.to});
}

void LaneStrip::stackColumns(const std::vector<float>& busy, int columns, double ratio,
                             const std::vector<Ink>& inks) {
  const int height = std::max(qRound(box_.height() * ratio), 1);
  const double perColumn = static_cast<double>(view_.length()) / columns;
  const double least = std::min<double>(3 * ratio, height);  // so that the briefest copy can be seen
  for (int column = 0; column < columns; ++column) {
    const std::span<const float> sums(&busy[column * inks.size()], inks.size());
    double total = 0;
    for (const float sum : sums) total += sum;
    if (total <= 0) continue;
    if (columns_.isNull()) {
      columns_ = QImage(columns, height, QImage::Format_ARGB32_Premultiplied);
      columns_.setDevicePixelRatio(ratio);
      columns_.fill(Qt::transparent);
    }
    QRgb* pixels = reinterpret_cast<QRgb*>(columns_.bits()) + column;
    const double scale = std::clamp<double>(height * total / perColumn, least, height) / total;
    double stacked = 0;
    std::ptrdiff_t filled = 0;
    for (std::size_t kernel = 0; kernel < inks.size(); ++kernel) {
      if (sums[kernel] <= 0) continue;
      stacked += sums[kernel];
      const QRgb colour = inks[kernel].colour.rgb();
      for (const int top = std::min(qRound(stacked * scale), height); filled < top; ++filled)
        pixels[(height - 1 - filled) * columns] = colour;
    }
  }
}

QRectF LaneStrip::boxOf(const Period& period) const {
  const Period seen = period.within(view_);
  const double scale = box_.width() / static_cast<double>(view_.length());
  return QRectF(box_.left() + static_cast<double>(seen.from - view_.from) * scale, box_.top(),
                static_cast<double>(seen.length()) * scale, box_.height());
}

void LaneStrip::paintBar(QPainter& painter, const Bar& bar, const Ink& ink) const {
  QRectF box = boxOf(bar.event.period());
  box.setTop(box.bottom() - std::round(box.height() / (bar.depth + 1)));
  box.setLeft(std::round(box.left()));
  box.setRight(std::max(std::round(box.right()), box.left() + 1));
  painter.fillRect(box, ink.colour);
  if (box.width() < 5) return;
  if (bar.event.start >= view_.from)
    painter.fillRect(QRectF(box.topLeft(), QSizeF(1, box.height())), theme().card);
  if (ink.chosen) painter.fillRect(box.adjusted(1, box.height() - 2, 0, 0), theme().text);
  if (box.width() < kNarrowestLabel || box.height() < 12) return;

  const bool holdsBars = &bar != &bars_.back() && (&bar)[1].depth > bar.depth;
  const QRectF room = box.adjusted(5, 0, -2, holdsBars ? -box.height() / 2 : 0);
  if (room.height() < 10) return;
  const QString length = formatSpan(lab::toMs(bar.event.duration()));
  if (room.height() >= 34 && room.width() >= kNarrowestLabel) {
    paintText(painter, room.translated(0, -7), ink.name, inkOn(ink.colour));
    paintText(painter, room.translated(0, 7), length, withAlpha(inkOn(ink.colour), 0.85));
  } else {
    paintText(painter, room,
              firstThatFits({ink.name + " · " + length, ink.name}, room.width(), painter.font()),
              inkOn(ink.colour));
  }
}

void LaneStrip::paintGap(QPainter& painter, const Period& gap) const {
  const QRectF box = boxOf(gap).adjusted(2, 0, -2, 0);
  const QString length = formatSpan(lab::toMs(gap.length()));
  const QString label = firstThatFits({"idle " + length, length}, box.width() - 12, painter.font());
  const double width = widthOf(label, painter.font()) + 4;
  if (width > box.width() + 4 || box.height() < 12) return;
  const double middle = std::floor(box.center().y());
  painter.fillRect(QRectF(box.left(), middle, box.width(), 1), theme().faint);
  const QRectF plate(box.center().x() - width / 2, middle - 6, width, 13);
  painter.fillRect(plate, theme().field);
  paintText(painter, plate, label, theme().muted, Qt::AlignHCenter);
}

/// Each colour's pixels as one shape, in which equal columns are merged.
void LaneStrip::traceColumns(QPainter& painter) const {
  const auto same = [this](int one, int other) {
    for (int y = 0; y < columns_.height(); ++y)
      if (columns_.pixel(one, y) != columns_.pixel(other, y)) return false;
    return true;
  };
  std::map<QRgb, QPainterPath> shapes;
  for (int left = 0, right = 0; left < columns_.width(); left = right) {
    while (right < columns_.width() && same(left, right)) ++right;
    for (int top = 0, bottom = 0; top < columns_.height(); top = bottom) {
      const QRgb colour = columns_.pixel(left, top);
      while (bottom < columns_.height() && columns_.pixel(left, bottom) == colour) ++bottom;
      if (qAlpha(colour) > 0) shapes[colour].addRect(left, top, right - left, bottom - top);
    }
  }
  painter.save();
  painter.translate(box_.topLeft());
  painter.scale(1.0 * box_.width() / columns_.width(), 1.0 * box_.height() / columns_.height());
  painter.setRenderHint(QPainter::Antialiasing);
  for (const auto& [colour, shape] : shapes) painter.fillPath(shape, QColor(colour));
  painter.restore();
}

void LaneStrip::paint(QPainter& painter, const std::vector<Ink>& inks) const {
  paintIdle(painter, box_);
  if (!columns_.isNull())
    drawingVectors() ? traceColumns(painter) : painter.drawImage(box_.topLeft(), columns_);
  for (const Bar& bar : bars_) paintBar(painter, bar, inks[bar.event.kernel]);
  for (const Period& gap : gaps_) paintGap(painter, gap);
}

}  // namespace ks::ui
