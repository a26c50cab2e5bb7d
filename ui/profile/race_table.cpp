#include "ui/profile/race_table.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"
#include "ui/profile/lab_wording.h"

namespace ks::ui {
namespace {

constexpr double kCellWidth = 78;
constexpr double kNameWidth = 150;

bool extrapolated(const lab::Rung& rung) {
  return rung.share < 1;
}

QString footnoteOf(const lab::Race& race, double width) {
  QStringList parts{"Solid: kernels alone. Pale: transfers, launches and waits."};
  if (race.targetLength)
    parts.prepend(QString("Time to within %1% of the best tour.").arg(100 * lab::kTourTolerance));
  QString parted;
  if (std::ranges::any_of(race.rungs, extrapolated)) parted = "≈ extrapolated from a part. ";
  return firstThatFits({parted + parts.join(' ') + " Whisker: least to most.", parted + parts.join(' '),
                        parted + parts.front()},
                       width, fontOf(11));
}

}  // namespace

RaceRows::RaceRows(const QWidget& widget, int count)
    : width(widget.width()),
      pitch(std::min(130.0, (widget.height() - kHeader - kFooter) / std::max(count, 1))) {}

RaceTable::RaceTable() : PaintedView("raceTable") {
  setAccessibleName("Times of the race");
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(620, 100);
}

void RaceTable::setRace(std::shared_ptr<const lab::Race> race) {
  race_ = std::move(race);
  if (!race_ || chosen_ >= std::ssize(race_->rungs)) chosen_ = -1;
  refresh();
}

QString RaceTable::cell(int index, Column column) const {
  const lab::Rung& rung = race_->rungs[index];
  const QString mark = !rung.arrived ? "> " : (extrapolated(rung) ? "≈ " : "");
  if (column == kTime) return mark + formatDuration(rung.ms.median);
  if (column == kKernels) return mark + formatDuration(rung.kernelMs.median);
  if (column == kMoves) return rung.movesPerSecond ? formatShort(rung.movesPerSecond->median) : "";
  if (column == kSpeedUp) {
    const bool guessed = std::ranges::any_of(race_->rungs, [&rung](const lab::Rung& other) {
      return extrapolated(other) && (&other == &rung || other.speedUp == 1);
    });
    return rung.speedUp ? (guessed && *rung.speedUp != 1 ? "≈ " : "") + formatFactor(*rung.speedUp) : "–";
  }
  if (!rung.difference) return "–";
  if (race_->contest == lab::Contest::Filtering) return formatSmall(*rung.difference);
  if (race_->contest == lab::Contest::Tours) return "+" + formatPercent(*rung.difference);
  return *rung.difference == 0 ? "none" : formatPercent(*rung.difference);
}

void RaceTable::arrange() {
  if (!race_) return;
  barsLeft_ = kNameWidth;
  barsRight_ = width() - columns() * kCellWidth - 10;
  double least = INFINITY;
  double most = 0;
  for (const lab::Rung& rung : race_->rungs) {
    if (!rung.ran()) continue;
    least = std::min({least, rung.ms.low, rung.kernelMs.median > 0 ? rung.kernelMs.median : least});
    most = std::max(most, rung.ms.high);
  }
  leastPower_ = most > 0 ? static_cast<int>(std::floor(std::log10(least / 1.5))) : 0;
  mostPower_ = most > 0 ? static_cast<int>(std::ceil(std::log10(most))) : 3;
}

double RaceTable::xOf(double ms) const {
  const double share = (std::log10(std::max(ms, 1e-9)) - leastPower_) / (mostPower_ - leastPower_);
  return std::lerp(barsLeft_, barsRight_, std::clamp(share, 0.0, 1.0));
}

QRectF RaceTable::cellBox(const QRectF& row, int column) const {
  return {width() - (columns() - column) * kCellWidth - 4, row.top(), kCellWidth, row.height()};
}

void RaceTable::drawFrame(QPainter& painter, const RaceRows& rows) const {
  constexpr std::array kDifferences{"Above best", "Largest error", "Differing", ""};
  const std::array<const char*, kColumns> titles{"Median", "Kernels", "Speed-up",
                                                 kDifferences[static_cast<int>(race_->contest)], "Moves/s"};
  const QRectF header(0, 0, width(), RaceRows::kHeader);
  for (int column = 0; column < columns(); ++column)
    paintText(painter, cellBox(header, column), titles[column], theme().muted, Qt::AlignRight);

  const double bottom = rows.row(race_->entrants).top();
  const int stride = static_cast<int>(std::ceil(48 * (mostPower_ - leastPower_) / (barsRight_ - barsLeft_)));
  for (int power = leastPower_; power <= mostPower_; ++power) {
    const double x = std::round(xOf(std::pow(10, power))) + 0.5;
    painter.setPen(theme().grid);
    painter.drawLine(QLineF(x, header.bottom(), x, bottom));
    if ((power - leastPower_) % std::max(stride, 1) == 0)
      paintText(painter, {x - 30, 0, 60, header.height()}, formatTick(std::pow(10, power)), theme().muted,
                Qt::AlignHCenter);
  }
  paintText(painter, {4, bottom + 2, width() - 4.0, RaceRows::kFooter - 2}, footnoteOf(*race_, width() - 4),
            theme().muted);
}

void RaceTable::drawBar(QPainter& painter, const QRectF& row, int index) const {
  const lab::Rung& rung = race_->rungs[index];
  const QColor colour = rungColour(index, race_->entrants);
  const double half = std::min(std::max(9.0, 0.15 * row.height()), 0.32 * row.height());
  const double y = row.center().y();
  const auto upTo = [&](double ms) {
    return QRectF(QPointF(barsLeft_, y - half), QPointF(xOf(ms), y + half));
  };
  painter.fillRect(upTo(rung.ms.median), withAlpha(colour, 0.3));
  const QRectF kernels = upTo(std::min(rung.kernelMs.median, rung.ms.median));
  painter.fillRect(kernels, withAlpha(colour, rung.arrived ? 1 : 0.3));
  if (extrapolated(rung)) painter.fillRect(kernels, QBrush(theme().card, Qt::BDiagPattern));
  if (!rung.arrived) {
    if (widthOf("did not get there", painter.font()) + 8 < upTo(rung.ms.median).width())
      paintText(painter, {barsLeft_ + 4, row.top(), barsRight_ - barsLeft_, row.height()},
                "did not get there", theme().text);
    return;
  }
  painter.setPen(QPen(theme().text, 1));
  painter.drawLine(QLineF(xOf(rung.ms.low), y, xOf(rung.ms.high), y));
  for (const double ms : {rung.ms.low, rung.ms.high})
    painter.drawLine(QLineF(xOf(ms), y - half / 2, xOf(ms), y + half / 2));
}

// After the bar if there is room, or else on its end.
void RaceTable::drawShare(QPainter& painter, const QRectF& row, const lab::Rung& rung) const {
  const QString words = "ran on " + formatPercent(rung.share);
  QRectF box(xOf(rung.ms.high) + 4, row.center().y() - 7, widthOf(words, painter.font()) + 8, 14);
  if (box.right() > barsRight_ + 10) box.moveRight(xOf(rung.ms.low) - 4);
  if (box.left() < barsLeft_) return;
  painter.fillRect(box, theme().card);
  paintText(painter, box, words, theme().text, Qt::AlignHCenter);
}

void RaceTable::draw(QPainter& painter) {
  if (!race_) return;
  const RaceRows rows(*this, race_->entrants);
  if (chosen_ >= 0) painter.fillRect(rows.row(chosen_), theme().hover);
  drawFrame(painter, rows);
  for (int index = 0; index < std::ssize(race_->rungs); ++index) {
    const lab::Rung& rung = race_->rungs[index];
    const QRectF row = rows.row(index);
    painter.setFont(fontOf(12, true));
    paintText(painter, {4, row.top(), kNameWidth - 50, row.height()}, text(rung.title()), theme().text);
    painter.setFont(fontOf(11));
    paintText(painter, {0, row.top(), kNameWidth - 8, row.height()},
              rung.device.backend == Backend::Cpu ? "CPU" : "CUDA", theme().muted, Qt::AlignRight);
    if (!rung.ran()) {
      paintText(painter, row.adjusted(barsLeft_ + 4, 0, 0, 0), "Did not run: " + text(rung.unavailable),
                theme().muted);
      continue;
    }
    drawBar(painter, row, index);
    if (extrapolated(rung)) drawShare(painter, row, rung);
    for (int column = 0; column < columns(); ++column) {
      painter.setFont(fontOf(12, column == kSpeedUp));
      paintText(painter, cellBox(row, column), cell(index, static_cast<Column>(column)), theme().text,
                Qt::AlignRight);
    }
  }
}

QPoint RaceTable::pointOf(int rung) const {
  return RaceRows(*this, race_->entrants).row(rung).center().toPoint();
}

int RaceTable::rungAt(const QPointF& point) const {
  for (int index = 0; race_ && index < std::ssize(race_->rungs); ++index) {
    if (RaceRows(*this, race_->entrants).row(index).contains(point)) return index;
  }
  return -1;
}

QString RaceTable::describe(const QPointF& point) const {
  const int index = rungAt(point);
  if (index < 0) return {};
  const lab::Rung& rung = race_->rungs[index];
  QStringList lines{text(rung.summary), "On " + text(rung.device.label()) + "."};
  if (!rung.ran()) return (lines << "Did not run: " + text(rung.unavailable)).join('\n');
  lines << QString("After a warm-up, %1 repeats took from %2 to %3.")
               .arg(rung.laps.size())
               .arg(formatDuration(rung.ms.low), formatDuration(rung.ms.high));
  if (extrapolated(rung))
    lines << "It ran on " + formatPercent(rung.share) +
                 " of the input; the times are extrapolated to all of it.";
  if (race_->contest != lab::Contest::Tours)
    lines << "Setting it up took " + formatDuration(rung.setUpMs) + ".";
  return (lines << "Double-click for its longest kernel's card.").join('\n');
}

void RaceTable::choose(int rung) {
  if (rung < 0) return;
  chosen_ = rung;
  update();
  Q_EMIT chosen(rung);
}

void RaceTable::mousePressEvent(QMouseEvent* event) {
  choose(rungAt(event->position()));
}

void RaceTable::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const int rung = rungAt(event->position()); rung >= 0) Q_EMIT opened(rung);
}

void RaceTable::keyPressEvent(QKeyEvent* event) {
  const int last = race_ ? static_cast<int>(race_->rungs.size()) - 1 : -1;
  if (event->key() == Qt::Key_Down || event->key() == Qt::Key_Up) {
    choose(std::min(last, std::max(0, chosen_ + (event->key() == Qt::Key_Down ? 1 : -1))));
  } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && chosen_ >= 0) {
    Q_EMIT opened(chosen_);
  } else {
    event->ignore();
  }
}

}  // namespace ks::ui
