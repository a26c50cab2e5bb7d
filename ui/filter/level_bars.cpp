#include "ui/filter/level_bars.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/common/format.h"
#include "ui/common/ink.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace ks::ui {

LevelBars::LevelBars() {
  setObjectName("levelBars");
  setMouseTracking(true);
  setMinimumSize(320, 90);
}

void LevelBars::setLevels(const BandNames& names, Levels levels) {
  names_ = names;
  levels_ = std::move(levels);
  fitScale();
}

void LevelBars::setCalibration(const Calibration& calibration) {
  calibration_ = calibration;
  fitScale();
}

void LevelBars::setChosen(int slot) {
  chosen_ = slot;
  update();
}

void LevelBars::setSilenced(std::vector<bool> bands) {
  silenced_ = std::move(bands);
  update();
}

void LevelBars::fitScale() {
  double highest = std::max(levels_.flat.peakDb, levels_.total.peakDb);
  double lowest = levels_.total.leqDb;
  for (const Level& band : levels_.bands) {
    highest = std::max(highest, band.peakDb);
    lowest = std::min(lowest, band.leqDb);
  }
  if (highest < -200) highest = 0;
  const auto tens = [](double count) { return 10 * static_cast<int>(count); };
  topDb_ = tens(std::ceil((highest + calibration_.offsetDb() - 0.01) / 10));
  bottomDb_ =
      std::clamp(tens(std::floor((lowest + calibration_.offsetDb() - 6) / 10)), topDb_ - 100, topDb_ - 50);
  update();
}

double LevelBars::yOf(double dbfs) const {
  const double share = (topDb_ - dbfs - calibration_.offsetDb()) / (topDb_ - bottomDb_);
  return std::round(plot().top() + std::clamp(share, 0.0, 1.0) * plot().height());
}

void LevelBars::paintGrid(QPainter& painter) const {
  const int step = plot().height() * 10 / (topDb_ - bottomDb_) >= 18 ? 10 : 20;
  painter.setPen(theme().muted);
  for (int level = topDb_; level >= bottomDb_; level -= step) {
    const double y = yOf(level - calibration_.offsetDb());
    painter.fillRect(QRectF(plot().left(), y, plot().width(), 1), theme().grid);
    painter.drawText(QRectF(0, y - 7, plot().left() - 6, 14), Qt::AlignRight | Qt::AlignVCenter,
                     formatCount(level));
  }
  painter.fillRect(plot().left(), plot().bottom() + 1, plot().width(), 1, theme().border);
}

void LevelBars::paintBar(QPainter& painter, const QRectF& box, const Level& level,
                         const QColor& colour) const {
  const double peak = yOf(level.peakDb);
  const double leq = yOf(level.leqDb);
  painter.fillRect(QRectF(box.left(), peak, box.width(), leq - peak), withAlpha(colour, 0.2));
  if (peak < box.bottom()) painter.fillRect(QRectF(box.left(), peak, box.width(), 2), colour);
  QLinearGradient shade(0, leq, 0, box.bottom());
  shade.setColorAt(0, colour);
  shade.setColorAt(1, blend(colour, theme().card, 0.35));
  painter.fillRect(QRectF(box.left(), leq, box.width(), box.bottom() - leq), shade);

  const QString figure = calibration_.format(level.leqDb);
  if (box.width() < 30) return;
  const bool inside = box.bottom() - leq >= 17;
  const double top = inside ? leq + 2 : (leq - peak >= 17 ? leq : peak) - 15;
  painter.setPen(inside ? inkOn(colour) : theme().text);
  painter.drawText(QRectF(box.center().x() - 30, top, 60, 14), Qt::AlignCenter, figure);
}

void LevelBars::paintLabel(QPainter& painter, double x, const QString& label, const QColor& colour) const {
  painter.setPen(colour);
  painter.drawText(QRectF(x - 40, plot().bottom() + 4, 80, 14), Qt::AlignCenter, label);
}

void LevelBars::paintTotals(QPainter& painter) const {
  constexpr double kBarWidth = 38;
  const double middle = width() - (BandColumns::kTotalsWidth - kGap) / 2.0;
  const auto paintTotal = [&](double x, const Level& level, filter::Weighting weighting) {
    paintBar(painter, {x - kBarWidth / 2, 1.0 * plot().top(), kBarWidth, 1.0 * plot().height()}, level,
             theme().muted);
    paintLabel(painter, x, "Total " + letterOf(weighting), theme().text);
  };
  const bool weighted = levels_.weighting != filter::Weighting::Z;
  paintTotal(weighted ? middle - 24 : middle, levels_.flat, filter::Weighting::Z);
  if (weighted) paintTotal(middle + 24, levels_.total, levels_.weighting);
}

void LevelBars::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setFont(smallFont());
  const BandColumns place = columns();
  const int bands = std::min(names_.size(), static_cast<int>(levels_.bands.size()));
  if (bands > 0) painter.fillRect(place.box(chosen_, 1, 1000, 0, height()), withAlpha(theme().hover, 0.55));
  paintGrid(painter);
  if (bands == 0) return;
  if (titleHeight() > 0) {
    painter.setPen(theme().muted);
    painter.drawText(rect(), Qt::AlignLeft | Qt::AlignTop,
                     "Level (" + calibration_.unit(levels_.weighting) + "): Leq solid, peak pale");
    painter.drawText(QRect(plot().left(), 0, place.right - plot().left(), height()),
                     Qt::AlignHCenter | Qt::AlignBottom, "Band (Hz)");
  }

  int room = 0;
  for (const QString& label : names_.labels)
    room = std::max(room, painter.fontMetrics().horizontalAdvance(label) + 10);
  for (int band = 0; band < bands; ++band) {
    const bool silenced = band < std::ssize(silenced_) && silenced_[band];
    paintBar(painter, place.box(band, 0.8, 72, plot().top(), plot().bottom() + 1), levels_.bands[band],
             blend(theme().band(band, bands), theme().faint, silenced ? 0.85 : 0));
    if (names_.labelled(band, place.pitch(), room))
      paintLabel(painter, place.centre(band), names_.labels[band], theme().text);
  }
  if (place.pitch() >= std::max(room, 40)) {
    if (names_.below) paintLabel(painter, place.centre(-1), "below", theme().muted);
    if (names_.above) paintLabel(painter, place.centre(bands), "above", theme().muted);
  }
  paintTotals(painter);
}

void LevelBars::mousePressEvent(QMouseEvent* event) {
  if (names_.size() > 0 && event->pos().x() < columns().right)
    Q_EMIT chosen(columns().slotAt(event->position().x()));
}

void LevelBars::mouseMoveEvent(QMouseEvent* event) {
  const auto describe = [this](const QString& name, const Level& level, filter::Weighting weighting) {
    return QString("%1: Leq %2, peak %3 %4")
        .arg(name, calibration_.format(level.leqDb), calibration_.format(level.peakDb),
             calibration_.unit(weighting));
  };
  const int slot = columns().slotAt(event->position().x());
  if (levels_.bands.empty()) return;
  if (event->pos().x() >= columns().right) {
    const bool flat = event->pos().x() < width() - BandColumns::kTotalsWidth / 2;
    Q_EMIT pointed(describe("Total", flat ? levels_.flat : levels_.total,
                            flat ? filter::Weighting::Z : levels_.weighting));
  } else if (slot >= 0 && slot < std::ssize(levels_.bands)) {
    Q_EMIT pointed(describe("Band " + names_.labels.value(slot), levels_.bands[slot], levels_.weighting));
  } else {
    Q_EMIT pointed("");
  }
}

void LevelBars::leaveEvent(QEvent* /*event*/) {
  Q_EMIT pointed("");
}

}  // namespace ks::ui
