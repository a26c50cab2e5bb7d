#include "ui/profile/range_table.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr int kHeaderHeight = 20;

using Cells = std::array<QString, 6>;

Cells cellsOf(const lab::KernelStatistics& row) {
  return {row.calls < 10'000'000 ? formatCount(static_cast<double>(row.calls))
                                 : formatShort(static_cast<double>(row.calls)),
          formatSpan(row.totalMs),
          formatSpan(row.meanMs()),
          row.medianMs ? (row.exactMedian ? "" : "≈") + formatSpan(*row.medianMs) : "–",
          formatSpan(row.leastMs),
          formatSpan(row.mostMs)};
}

void paintRow(QPainter& painter, const QRectF& box, const QString& name, const Cells& cells,
              const QColor& colour) {
  const double width = std::clamp(box.width() / 8.6, 58.0, 90.0);
  const int shown =
      std::clamp(static_cast<int>((box.width() - 110) / width), 2, static_cast<int>(cells.size()));
  const double left = box.right() - 4 - shown * width;
  paintText(painter, {18, box.top(), left - 14, box.height()}, name, colour);
  for (int cell = 0; cell < shown; ++cell)
    paintText(painter, {left + cell * width, box.top(), width, box.height()}, cells[cell], colour,
              Qt::AlignRight);
}

}  // namespace

RangeTable::RangeTable() : PaintedView("rangeTable") {
  setAccessibleName("Kernels in the range");
  setAccessibleDescription("Up and Down choose a kernel, and Enter opens its card.");
  setMinimumSize(240, 40);
  setFocusPolicy(Qt::StrongFocus);
}

void RangeTable::setRows(const std::vector<lab::KernelStatistics>& rows) {
  rows_ = rows;
  refresh();
}

void RangeTable::choose(const KernelChoice& kernel) {
  if (kernel.name == chosen_.name && kernel.onCpu == chosen_.onCpu) return;
  chosen_ = kernel;
  settle();
  for (int row = 0; row < std::ssize(rows_); ++row)
    if (chosen_.is(rows_[row].kernel)) reveal(row);
  update();
}

void RangeTable::reveal(int row) {
  const int top = row * rowHeight();
  findChild<QScrollBar*>()->setValue(
      std::min(std::max(scrolled(), top + rowHeight() + kHeaderHeight - height()), top));
}

QRectF RangeTable::rowBox(int row) const {
  return QRect(0, kHeaderHeight + row * rowHeight() - scrolled(), width() - kScrollWidth, rowHeight());
}

void RangeTable::arrange() {
  scrollOver(rect().adjusted(0, kHeaderHeight, 0, 0), static_cast<double>(rows_.size()) * rowHeight());
}

void RangeTable::draw(QPainter& painter) {
  paintRow(painter, QRect(0, 0, width() - kScrollWidth, kHeaderHeight - 4), "Kernel or stage",
           {"Calls", "Total", "Mean", "Median", "Least", "Most"}, theme().muted);
  painter.fillRect(0, kHeaderHeight - 1, width(), 1, hasFocus() ? theme().accent : theme().border);
  const QRect body = rect().adjusted(0, kHeaderHeight, 0, 0);
  if (rows_.empty()) return paintNote(painter, body, "No kernel or stage ran in this range.");
  painter.setClipRect(body);
  for (int index = scrolled() / rowHeight(); index < std::ssize(rows_) && rowBox(index).top() < height();
       ++index) {
    const lab::KernelStatistics& row = rows_[index];
    const QRectF box = rowBox(index);
    if (chosen_.is(row.kernel)) painter.fillRect(box, theme().hover);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colourOf(row.kernel));
    painter.drawRoundedRect(QRectF(4, box.center().y() - 5, 10, 10), 2, 2);
    const bool hasNamesake =
        std::ranges::count(rows_, row.kernel.name,
                           [](const auto& other) -> const std::string& { return other.kernel.name; }) > 1;
    paintRow(painter, box, text(row.kernel.name) + (hasNamesake && row.kernel.onCpu() ? " (CPU)" : ""),
             cellsOf(row), theme().text);
  }
}

const lab::TracedKernel* RangeTable::kernelAt(const QPointF& point) const {
  const int row = (static_cast<int>(point.y()) - kHeaderHeight + scrolled()) / rowHeight();
  return point.y() >= kHeaderHeight && row < std::ssize(rows_) ? &rows_[row].kernel : nullptr;
}

QString RangeTable::describe(const QPointF& point) const {
  if (const lab::TracedKernel* kernel = kernelAt(point))
    return text(kernel->name) + (kernel->onCpu() ? ", on the CPU" : ", on the card") +
           "\nDouble-click for its card.";
  if (point.y() >= kHeaderHeight) return {};
  return "Every call that touches the range counts, with its whole duration. A median marked ≈ is read from "
         "the histogram.";
}

void RangeTable::mousePressEvent(QMouseEvent* event) {
  if (const lab::TracedKernel* kernel = kernelAt(event->position()))
    Q_EMIT selected(text(kernel->name), kernel->onCpu());
}

void RangeTable::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const lab::TracedKernel* kernel = kernelAt(event->position()))
    Q_EMIT opened(text(kernel->name), kernel->onCpu());
}

void RangeTable::keyPressEvent(QKeyEvent* event) {
  const auto row = std::ranges::find_if(rows_, [this](const auto& one) { return chosen_.is(one.kernel); });
  if (row != rows_.end() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
    Q_EMIT opened(text(chosen_.name), chosen_.onCpu);
  } else if (!rows_.empty() && (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)) {
    const std::ptrdiff_t next =
        row == rows_.end() ? 0 : row - rows_.begin() + (event->key() == Qt::Key_Up ? -1 : 1);
    const lab::TracedKernel& kernel =
        rows_[std::clamp<std::ptrdiff_t>(next, 0, std::ssize(rows_) - 1)].kernel;
    Q_EMIT selected(text(kernel.name), kernel.onCpu());
  } else {
    PaintedView::keyPressEvent(event);
  }
}

}  // namespace ks::ui
