#include "ui/lvq/ladder_view.h"

#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/lvq/lvq_headline.h"

namespace ks::ui {
namespace {

using Row = LadderView::Row;

constexpr double kTitleHeight = 52;
constexpr double kHeaderHeight = 22;
constexpr double kFooterHeight = 20;
constexpr double kNameWidth = 104;
constexpr double kCellWidth = 110;
constexpr double kRungLine = 17;

bool ran(const lvq::Rung& rung) {
  return rung.unavailable.empty() && rung.fullMs > 0;
}

/// Timings bear no more than three digits.
Row rowOf(const lvq::Rung& rung, const lvq::Rung& slowest, int rows) {
  const bool onCard = rung.device.backend == Backend::Cuda;
  if (!ran(rung)) {
    return {.name = {text(rung.method), onCard ? "CUDA" : "CPU"},
            .remark = "Unavailable: " + text(rung.unavailable),
            .onCard = onCard};
  }
  const bool extrapolated = rung.rowsTimed < rows;
  const QString basis = extrapolated ? "extrapolated" : "measured";
  const bool guessedGain = extrapolated || slowest.rowsTimed < rows;
  return {.name = {text(rung.method), briefName(rung.device)},
          .time = {formatDuration(rung.fullMs), basis},
          .calls = {formatCount(rung.calls), extrapolated ? basis : ""},
          .speedUp = &rung == &slowest ? LadderView::Cell{"1×", "the slowest"}
                                       : LadderView::Cell{formatFactor(slowest.fullMs / rung.fullMs),
                                                          guessedGain ? "extrapolated" : ""},
          .winners = {rung.differing == 0 ? "agree" : formatCount(rung.differing) + " differ",
                      (rung.differing == 0 ? "on " : "of ") + countOf(rung.compared, "row")},
          .remark = text(rung.summary),
          .milliseconds = rung.fullMs,
          .extrapolated = extrapolated,
          .onCard = onCard,
          .agrees = rung.differing == 0};
}

QString hintOf(const lvq::Rung& rung, int rows) {
  if (!ran(rung)) return text(rung.summary + "\nUnavailable: " + rung.unavailable);
  return text(rung.summary + "\nOn " + rung.device.label()) +
         QString(", %1 of %2 took %3.")
             .arg(formatCount(rung.rowsTimed), countOf(rows, "row"), formatDuration(rung.measuredMs));
}

QString moralOf(const Row& slowest, const Row& fastest) {
  const auto cost = [](const Row& row) {
    return QString("%1 on %2: %3 in %4 %5%6")
        .arg(row.name.figure, row.name.note, row.time.figure, row.calls.figure,
             row.calls.figure == "1" ? "call" : "calls", row.extrapolated ? ", extrapolated" : "");
  };
  return &slowest == &fastest ? cost(slowest) : cost(slowest) + "  →  " + cost(fastest);
}

/// Whole decades of milliseconds that hold every bar.
struct Axis {
  int lowest = 0;
  int highest = 1;
  double left = 0;
  double width = 0;

  Axis(const std::vector<Row>& rows, double from, double to) : left(from), width(std::max(1.0, to - from)) {
    for (bool first = true; const Row& row : rows) {
      if (row.milliseconds <= 0) continue;
      const double decade = std::log10(row.milliseconds);
      const auto below = static_cast<int>(std::floor(decade - 0.2));
      const auto above = static_cast<int>(std::ceil(decade));
      lowest = first ? below : std::min(lowest, below);
      highest = std::exchange(first, false) ? above : std::max(highest, above);
    }
  }

  double at(double decade) const { return left + width * (decade - lowest) / (highest - lowest); }
};

QFont fontOf(int pixels, QFont::Weight weight) {
  QFont font = smallFont();
  font.setPixelSize(pixels);
  font.setWeight(weight);
  return font;
}

void write(QPainter& painter, const QRectF& box, Qt::Alignment side, const QString& words, const QFont& font,
           const QColor& ink) {
  painter.setFont(font);
  painter.setPen(ink);
  painter.drawText(box, static_cast<int>(side | Qt::AlignVCenter),
                   painter.fontMetrics().elidedText(words, Qt::ElideRight, qRound(box.width())));
}

void writeCell(QPainter& painter, const QRectF& box, Qt::Alignment side, const LadderView::Cell& cell,
               const QColor& ink) {
  const QRectF upper(box.left(), box.center().y() - kRungLine, box.width(), kRungLine + 2);
  write(painter, upper, side, cell.figure, fontOf(15, QFont::DemiBold), ink);
  write(painter, upper.translated(0, kRungLine), side, cell.note, smallFont(), theme().muted);
}

QRectF cellRect(const QRectF& row, int column) {
  return {row.right() - (4 - column) * kCellWidth, row.top(), kCellWidth, row.height()};
}

void paintAxis(QPainter& painter, const Axis& axis, const QRectF& header, double bottom) {
  constexpr double kLabelWidth = 54;
  const auto stride = static_cast<int>(std::ceil(kLabelWidth * (axis.highest - axis.lowest) / axis.width));
  for (int decade = axis.lowest; decade <= axis.highest; ++decade) {
    const double x = std::round(axis.at(decade));
    painter.fillRect(QRectF(x, header.bottom(), 1, bottom - header.bottom()), theme().grid);
    if ((axis.highest - decade) % stride != 0) continue;
    const QString label = formatDuration(std::pow(10, decade)).remove(".00").remove(".0");
    write(painter, {x - kLabelWidth / 2, header.top(), kLabelWidth, header.height()}, Qt::AlignHCenter, label,
          smallFont(), theme().muted);
  }
  write(painter, header, Qt::AlignLeft, "Logarithmic time", smallFont(), theme().muted);
  for (int column = 0; const char* title : {"Time", "Calls", "Speed-up", "Winners"})
    write(painter, cellRect(header, column++), Qt::AlignRight, title, smallFont(), theme().muted);
}

void paintBar(QPainter& painter, const QRectF& bar, const Row& row) {
  constexpr int kHatchPitch = 8;
  const QColor colour = row.onCard ? theme().green : theme().accent;  // as in the timings
  QPainterPath outline;
  outline.addRoundedRect(bar, 3, 3);
  painter.fillPath(outline, row.extrapolated ? blend(theme().card, colour, 0.18) : colour);
  if (!row.extrapolated) return;
  painter.strokePath(outline, QPen(colour, 1));
  painter.save();
  painter.setClipPath(outline);
  painter.setPen(QPen(colour, 2));
  for (int x = -qRound(bar.height()); x < bar.width(); x += kHatchPitch)
    painter.drawLine(bar.bottomLeft() + QPointF(x, 0), bar.topLeft() + QPointF(x + bar.height(), 0));
  painter.restore();
}

void paintRow(QPainter& painter, const Axis& axis, const QRectF& box, const Row& row) {
  painter.fillRect(QRectF(box.left(), std::round(box.top()), box.width(), 1), theme().border);
  const bool missing = row.milliseconds <= 0;
  writeCell(painter, {box.topLeft(), QSizeF(kNameWidth, box.height())}, Qt::AlignLeft, row.name,
            missing ? theme().muted : theme().text);
  const QFont remarkFont = fontOf(12, QFont::Normal);
  if (missing) {
    write(painter, box.adjusted(axis.left + 6, 0, 0, 0), Qt::AlignLeft, row.remark, remarkFont,
          theme().muted);
    return;
  }
  // A long remark takes a second line if the row has room for it.
  const double across = axis.width + 16;
  const bool wraps =
      box.height() >= 3.6 * kRungLine && QFontMetricsF(remarkFont).horizontalAdvance(row.remark) > across;
  const double textHeight = wraps ? 2 * kRungLine - 2 : kRungLine;
  const double thickness = std::clamp(box.height() - 2 * kRungLine - 14, 12.0, 26.0);
  const QRectF words(axis.left + 6, box.center().y() - (textHeight + 3 + thickness) / 2, across, textHeight);
  if (wraps) {
    painter.setFont(remarkFont);
    painter.setPen(theme().muted);
    painter.drawText(words, Qt::TextWordWrap, row.remark);
  } else {
    write(painter, words, Qt::AlignLeft, row.remark, remarkFont, theme().muted);
  }
  paintBar(painter,
           {axis.left, words.bottom() + 3, axis.at(std::log10(row.milliseconds)) - axis.left, thickness},
           row);
  for (int column = 0; const LadderView::Cell* cell : {&row.time, &row.calls, &row.speedUp})
    writeCell(painter, cellRect(box, column++), Qt::AlignRight, *cell, theme().text);
  writeCell(painter, cellRect(box, 3), Qt::AlignRight, row.winners,
            row.agrees ? theme().green : theme().rose);
}

}  // namespace

LadderView::LadderView() {
  setMinimumSize(660, 290);
}

void LadderView::setLadder(const lvq::Ladder* ladder) {
  rows_.clear();
  hints_.clear();
  moral_.clear();
  update();
  if (ladder == nullptr || ladder->rungs.empty()) return;
  const lvq::Rung& slowest = *std::ranges::max_element(ladder->rungs, {}, &lvq::Rung::fullMs);
  for (const lvq::Rung& rung : ladder->rungs) {
    rows_.push_back(rowOf(rung, slowest, ladder->rows));
    hints_.append(hintOf(rung, ladder->rows));
  }
  const auto time = [](const Row& row) { return row.milliseconds > 0 ? row.milliseconds : INFINITY; };
  if (ran(slowest))
    moral_ = moralOf(rows_[&slowest - ladder->rungs.data()], *std::ranges::min_element(rows_, {}, time));
  task_ = QString("One search: the nearest of %1 for each of %2, which is %3 over %4.")
              .arg(countOf(ladder->prototypes, "prototype"), countOf(ladder->rows, "sample"),
                   countOf(1.0 * ladder->rows * ladder->prototypes, "distance"),
                   countOf(ladder->features, "value"));
}

void LadderView::setStatus(const QString& status) {
  if (std::exchange(status_, status) != status) update();
}

QRectF LadderView::rowRect(int index) const {
  constexpr std::size_t kUsualRungs = 5;  // so that rows do not move as others arrive
  const double top = kTitleHeight + kHeaderHeight;
  const double pitch =
      (height() - top - kFooterHeight) / static_cast<double>(std::max(kUsualRungs, rows_.size()));
  return {0, top + index * pitch, 1.0 * width(), pitch};
}

void LadderView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  if (rows_.empty()) return write(painter, rect(), Qt::AlignHCenter, status_, font(), theme().muted);
  const double across = width();
  write(painter, {0, 2, across, 24}, Qt::AlignLeft, moral_, fontOf(16, QFont::DemiBold), theme().text);
  write(painter, {0, 26, across, kRungLine}, Qt::AlignLeft, task_, fontOf(12, QFont::Normal), theme().muted);

  const auto count = static_cast<int>(rows_.size());
  const Axis axis(rows_, kNameWidth, across - 4 * kCellWidth - 10);
  paintAxis(painter, axis, {0, kTitleHeight, across, kHeaderHeight}, rowRect(count).top());
  for (int index = 0; index < count; ++index) paintRow(painter, axis, rowRect(index), rows_[index]);

  QString footer =
      "Calls are launches, copies, allocations and frees, or stages on the CPU. Winners are compared with "
      "the reference's.";
  if (std::ranges::any_of(rows_, &Row::extrapolated))
    footer.prepend("Hatched: timed on some rows, and extrapolated to all. ");
  write(painter, {0, height() - kRungLine, across, kRungLine}, Qt::AlignLeft,
        status_.isEmpty() ? footer : status_, smallFont(), theme().muted);
}

bool LadderView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  for (int index = 0; index < hints_.size(); ++index) {
    if (rowRect(index).contains(help->pos()))
      QToolTip::showText(help->globalPos(), tooltip(hints_[index]), this, rowRect(index).toRect());
  }
  return true;
}

}  // namespace ks::ui
