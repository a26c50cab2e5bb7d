#include "ui/filter/level_curve.h"

#include <QPainter>

#include "ui/common/format.h"

namespace ks::ui {

LevelCurve::LevelCurve(Timeline& timeline) : TimeView(timeline) {
  setObjectName("levelCurve");
  setAccessibleName("Level over time");
}

void LevelCurve::setLevels(const Traces& traces, int speed, const Calibration& calibration,
                           std::vector<Mark> marks) {
  speed_ = speed;
  calibration_ = calibration;
  marks_ = std::move(marks);
  setTraces(traces);
}

filter::Extent LevelCurve::levelsAt(int x) const {
  for (const filter::Snapshot* snapshot : {traces().detail.get(), traces().whole.get()}) {
    if (snapshot == nullptr) continue;
    const filter::Range range = snapshot->overview->range();
    const double from = frameAt(x) - static_cast<double>(range.first);
    if (from < 0 || from >= static_cast<double>(range.count)) continue;
    const std::vector<filter::Extent>& points = snapshot->history->curves[speed_];
    const auto indexOf = [&](double frame) {
      return std::min(static_cast<std::int64_t>(frame) / snapshot->history->pointFrames,
                      std::ssize(points) - 1);
    };
    filter::Extent levels;
    for (std::int64_t index = indexOf(from); index <= indexOf(from + framesPerPixel()); ++index)
      levels.include(points[index].low, points[index].high);
    return levels;
  }
  return {};
}

double LevelCurve::yOf(double dbfs) const {
  const double share = (topDb_ - calibration_.offsetDb() - dbfs) / (topDb_ - bottomDb_);
  return plot().top() + std::clamp(share, 0.0, 1.0) * plot().height();
}

void LevelCurve::paintContent(QPainter& painter) {
  std::vector<std::pair<int, filter::Extent>> columns;
  filter::Extent all;
  for (int x = plot().left(); x <= plot().right(); ++x) {
    const filter::Extent levels = levelsAt(x);
    if (levels.empty()) continue;
    columns.emplace_back(x, levels);
    all.include(levels.low, levels.high);
  }
  if (columns.empty()) return;
  for (const Mark& mark : marks_)
    all.include(static_cast<float>(mark.decibels), static_cast<float>(mark.decibels));
  paintScale(painter, all.low, std::max(all.high, -120.0F));

  for (const Mark& mark : marks_) {
    const int y = qRound(yOf(mark.decibels));
    painter.setPen(mark.line.pen());
    if (mark.decibels + calibration_.offsetDb() >= bottomDb_)
      painter.drawLine(plot().left(), y, plot().right(), y);
  }

  // The line runs along the highest levels, and the band under it reaches down to the lowest.
  QPolygonF line;
  QPolygonF band;
  for (const auto& [x, levels] : columns) {
    line << QPointF(x + 0.5, yOf(levels.high));
    band.prepend(QPointF(x + 0.5, yOf(levels.low)));
  }
  band << line;
  painter.setPen(Qt::NoPen);
  painter.setBrush(withAlpha(theme().accent, 0.35));
  painter.drawPolygon(band);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme().accent, 1.3));
  for (qsizetype at = 0; at + 1 < line.size(); at += 16)  // a long, jagged line is slow to stroke at once
    painter.drawPolyline(&line[at], static_cast<int>(std::min<qsizetype>(17, line.size() - at)));
}

void LevelCurve::paintScale(QPainter& painter, double lowest, double highest) {
  topDb_ = 5 * std::ceil((highest + calibration_.offsetDb() + 1) / 5);
  bottomDb_ =
      std::clamp(5 * std::floor((lowest + calibration_.offsetDb() - 1) / 5), topDb_ - 80, topDb_ - 20);
  int step = 5;
  while (step * plot().height() < 22 * (topDb_ - bottomDb_)) step *= 2;
  painter.setPen(theme().muted);
  for (auto level = static_cast<int>(std::ceil(bottomDb_ / step)) * step; level <= topDb_; level += step) {
    const int y = qRound(yOf(level - calibration_.offsetDb()));
    painter.fillRect(plot().left(), y, plot().width(), 1, theme().grid);
    painter.drawText(QRect(0, y - 7, plot().left() - 7, 14), Qt::AlignRight | Qt::AlignVCenter,
                     formatCount(level));
  }
  painter.save();
  painter.rotate(-90);
  painter.drawText(QRect(-plot().bottom(), 0, plot().height(), 14), Qt::AlignCenter,
                   calibration_.unit(weightingOf(*traces().whole)));
  painter.restore();
}

QString LevelCurve::readout(QPoint point) const {
  const filter::Extent levels = levelsAt(point.x());
  if (levels.empty()) return {};
  const QString low = calibration_.format(levels.low);
  const QString high = calibration_.format(levels.high);
  return " · " + (low == high ? high : low + " to " + high) + " " +
         calibration_.unit(weightingOf(*traces().whole));
}

}  // namespace ks::ui
