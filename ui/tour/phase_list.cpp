#include "ui/tour/phase_list.h"

#include <QPainter>

#include "ui/common/format.h"

namespace ks::ui {
namespace {

constexpr int kRowHeight = 18;
constexpr int kUsualRows = 3;

}  // namespace

QColor Theme::*colourOf(tour::Phase phase) {
  if (phase == tour::Phase::SetUp) return &Theme::faint;
  if (phase == tour::Phase::Anneal) return &Theme::warm;
  return phase == tour::Phase::Descend ? &Theme::green : &Theme::violet;
}

PhaseList::PhaseList() {
  setFixedHeight(kUsualRows * kRowHeight);
  setToolTip(
      tooltip("The time spent in each phase, and what it took off the best tour, as a share of the "
              "length that the run began with."));
}

void PhaseList::setSnapshot(const tour::Snapshot* snapshot, bool ongoing) {
  std::vector<Row> rows;
  if (snapshot != nullptr) {
    double first = snapshot->length;
    for (const tour::PhaseTotal& total : snapshot->phases) first += total.gain;
    for (const tour::PhaseTotal& total : snapshot->phases) {
      QString name = describe(total.phase);
      name[0] = name[0].toUpper();
      rows.push_back({total.phase, name, formatDuration(1e3 * total.seconds),
                      total.gain > 0 && first > 0 ? "−" + formatPercent(total.gain / first) : "–",
                      ongoing && total.phase == snapshot->phase});
    }
  }
  if (rows == rows_) return;
  rows_ = std::move(rows);
  setFixedHeight(kRowHeight * std::max(kUsualRows, static_cast<int>(rows_.size())));
  update();
}

void PhaseList::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  QFont small = font();
  small.setPixelSize(12);
  painter.setFont(small);
  painter.setPen(theme().muted);
  if (rows_.empty()) painter.drawText(rect(), Qt::AlignLeft | Qt::AlignTop, "Each appears here as it runs.");
  int gainWidth = 58;
  for (const Row& row : rows_)
    gainWidth = std::max(gainWidth, painter.fontMetrics().horizontalAdvance(row.gain) + 10);
  QRect line(0, 0, width(), kRowHeight);
  for (const Row& row : rows_) {
    if (row.running) painter.fillRect(line, theme().hover);
    painter.fillRect(QRect(0, line.top() + 2, 4, kRowHeight - 4), theme().*colourOf(row.phase));
    painter.setPen(row.running ? theme().text : theme().muted);
    painter.drawText(line.adjusted(10, 0, 0, 0), Qt::AlignLeft | Qt::AlignVCenter, row.name);
    painter.drawText(line.adjusted(0, 0, -gainWidth, 0), Qt::AlignRight | Qt::AlignVCenter, row.time);
    painter.setPen(theme().text);
    painter.drawText(line.adjusted(0, 0, -2, 0), Qt::AlignRight | Qt::AlignVCenter, row.gain);
    line.translate(0, kRowHeight);
  }
}

}  // namespace ks::ui
