#include <QPainter>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/profile/lab_tables.h"
#include "ui/profile/timeline_style.h"

namespace ks::ui {
namespace {

std::vector<TableContent::Cell> cellsOf(const lab::KernelStatistics& row, const lab::RangeStatistics& range) {
  const bool hasNamesake = row.kernel.onCpu() && range.find(row.kernel.name, false) != nullptr;
  const QString name = text(row.kernel.name) + (hasNamesake ? " (CPU)" : "");
  const auto keyed = [name, colour = colourOf(row.kernel)](QPainter& painter, const QRectF& box) {
    paintText(painter, box, name, theme().text);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(QRectF(4, box.center().y() - 5, 10, 10), 2, 2);
  };
  const auto calls = static_cast<double>(row.calls);
  return {{.text = name, .bar = keyed},
          {calls < 1e7 ? formatCount(calls) : formatShort(calls)},
          {formatSpan(row.totalMs)},
          {formatSpan(row.meanMs())},
          {row.medianMs ? (row.exactMedian ? "" : "≈") + formatSpan(*row.medianMs) : "–"},
          {formatSpan(row.leastMs)},
          {formatSpan(row.mostMs)}};
}

TableContent contentOf(const lab::RangeStatistics& range, const BarTable& table) {
  TableContent content{.headerHeight = 20, .rowHeight = table.height() > 260 ? 24.0 : 18.0, .margin = 14};
  content.help =
      "Every call that touches the range counts, with its whole duration. A median marked ≈ is read from the "
      "histogram.";
  content.columns = {{"Kernel or stage", TableContent::kRest, 18}};
  const double wide = std::clamp((table.width() - 10) / 8.6, 58.0, 90.0);
  const int shown = std::max(static_cast<int>((table.width() - 120) / wide), 2);
  for (const char* title : {"Calls", "Total", "Mean", "Median", "Least", "Most"})
    content.columns.push_back({title, std::ssize(content.columns) <= shown ? wide : 0});
  for (const lab::KernelStatistics& row : range.kernels) content.rows.push_back(cellsOf(row, range));
  content.describe = [&range](int row) {
    const lab::TracedKernel& kernel = range.kernels[row].kernel;
    return text(kernel.name) + (kernel.onCpu() ? ", on the CPU" : ", on the card") +
           "\nDouble-click for its card.";
  };
  content.underTitles = [&table](QPainter& painter) {
    painter.fillRect(0, 19, table.width(), 1, table.hasFocus() ? theme().accent : theme().border);
    painter.translate(0, -2);
  };
  content.underRows = [&table, empty = range.kernels.empty()](QPainter& painter) {
    if (empty) paintNote(painter, table.viewport()->rect(), "No kernel or stage ran in this range.");
    painter.fillRect(table.rowBox(table.chosenRow()).adjusted(0, 0, -10, 0), theme().hover);
  };
  return content;
}

}  // namespace

BarTable* makeRangeTable(const lab::RangeStatistics& range) {
  auto* table = new BarTable("rangeTable", 7, [&range](auto& view) { return contentOf(range, view); });
  table->setAccessibleName("Kernels in the range");
  table->setMinimumSize(240, 40);
  return table;
}

}  // namespace ks::ui
