#include "ui/warps/counts_view.h"

#include <QPainter>

#include "ui/common/bar_table.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/painted_view.h"
#include "ui/common/widgets.h"
#include "ui/profile/source_view.h"
#include "ui/warps/count_wording.h"

namespace ks::ui {
namespace {

std::int64_t requestsOfAllKinds(const warps::Counts& counts) {
  return globalRequestsIn(counts) + sharedRequestsIn(counts) + counts.sharedAtomicRequests +
         counts.constantRequests + counts.localRequests;
}

}  // namespace

/// Three columns, each with the share that is put to use and the counts behind it.
class CountTotals : public PaintedView {
 public:
  CountTotals() : PaintedView("totals") { setMinimumHeight(kHeadHeight); }

  void setCounts(const std::optional<warps::Counts>& counts) {
    counts_ = counts.value_or(warps::Counts());
    const warps::Counts& all = counts_;
    const auto used = [](bool any, double waste) { return any ? std::optional(1 - waste) : std::nullopt; };
    const bool shared = sharedRequestsIn(all) > 0;
    const bool constant = all.constantRequests > 0;
    columns_ = {{{"Global memory", "of sectors are needed", used(all.sectors() > 0, all.excessSectors()), {}},
                 {constant ? (shared ? "Shared and constant memory" : "Constant memory") : "Shared memory",
                  constant ? "of turns are needed" : "of the wavefronts are needed",
                  used(shared || constant, all.conflicts()),
                  {}},
                 {"Lanes", "of lanes are active", used(all.instructions > 0, all.idleLanes()), {}}}};
    for (const warps::Counter& counter : warps::kCounters) {
      const QString key = counter.key;
      const bool onChip =
          key.startsWith("shared") || key.startsWith("constant") || key.endsWith("wavefronts");
      const bool offChip = key.startsWith("global") || key.startsWith("local") || key.endsWith("sectors");
      if (const std::int64_t count = all.*counter.member;
          count > 0 || (counts && counter.member == &warps::Counts::divergentBranches))
        columns_[onChip ? 1 : (offChip ? 0 : 2)].rows.emplace_back(counter.title,
                                                                   formatCount(static_cast<double>(count)));
    }
    if (all.sectors() > 0) columns_[2].rows.emplace_back("Operations for each byte", formatIntensity(all));
    refresh();
  }

  int wantedHeight(bool withRows) const {
    std::size_t rows = 0;
    for (const Column& column : columns_) rows = std::max(rows, column.rows.size());
    return kHeadHeight + (withRows ? kRowHeight * static_cast<int>(rows) + 4 : 0);
  }

 private:
  static constexpr int kHeadHeight = 58;
  static constexpr int kRowHeight = 16;

  struct Column {
    QString title;
    QString claim;
    std::optional<double> used;
    std::vector<std::pair<QString, QString>> rows;
  };

  void arrange() override {}
  QString describe(const QPointF& /*point*/) const override { return wasteAccount(counts_); }

  void draw(QPainter& painter) override {
    constexpr double kBetween = 22;
    constexpr double kLeastWidth = 650;
    // A figure of this panel has more room than it needs.
    const double scale = std::max(1.0, std::min(1.0 * height() / wantedHeight(true), width() / kLeastWidth));
    painter.scale(scale, scale);
    const double wide = (width() / scale - 2 * kBetween) / 3;
    for (double left = 0; const Column& column : columns_) {
      painter.setFont(fontOf(12));
      paintText(painter, {left, 0, wide, 16}, column.title, theme().muted);
      const QColor ink = column.used ? inkOfWaste(1 - *column.used) : theme().faint;
      const QString figure = column.used ? formatWholePercent(*column.used) : "Not used";
      painter.setFont(fontOf(column.used ? 20 : 14, true));
      paintText(painter, {left, 17, wide, 26}, figure, ink);
      const double after = widthOf(figure, painter.font()) + 5;
      painter.setFont(smallFont());
      if (column.used)
        paintText(painter, {left + after, 23, wide - after, 20},
                  firstThatFits({column.claim, column.claim.section(' ', -1)}, wide - after, smallFont()),
                  theme().text);
      painter.fillRect(QRectF(left, 46, wide, 6), theme().border);
      painter.fillRect(QRectF(left, 46, wide * column.used.value_or(0), 6), ink);

      for (double top = kHeadHeight; const auto& [title, count] : column.rows) {
        const double room = wide - widthOf(count, smallFont()) - 4;
        const QString brief = QString(title)
                                  .replace("Wavefronts without", "Without")
                                  .remove(column.title.section(' ', 0, 0) + ' ');
        paintText(painter, {left, top, room, kRowHeight},
                  firstThatFits({title, sentence(brief).chopped(1)}, room, smallFont()), theme().muted);
        paintText(painter, {left, top, wide, kRowHeight}, count, theme().text, Qt::AlignRight);
        top += kRowHeight;
      }
      left += wide + kBetween;
    }
  }

  warps::Counts counts_;
  std::array<Column, 3> columns_;
};

CountsView::CountsView()
    : totals_(new CountTotals),
      lines_(new BarTable("lineCounts", 9, [this](const BarTable& table) { return byLine(table); })) {
  auto* total = new Card("Totals", totals_);
  total->setCaption("of the whole launch, counted by the model");
  auto* each = new Card("By line", lines_);
  each->setCaption("those that touch memory, compute or waste; double-click one for its lanes");
  describeView(lines_, "Up and Down choose a line, and Enter shows its lanes.");
  connect(lines_, &BarTable::opened, this, [this](int row) {
    if (row > 0) Q_EMIT lineChosen(listed_[row - 1].line);
  });
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(kGap);
  layout->addWidget(total);
  layout->addWidget(each, 1);
  setRun({});
}

void CountsView::setRun(const KernelVersion& run) {
  run_ = run;
  listed_ = run ? run.result->report.lines : std::vector<warps::LineCounts>();
  std::erase_if(listed_, [](const warps::LineCounts& each) {
    const warps::Counts& counts = each.counts;
    return requestsOfAllKinds(counts) + counts.operations + counts.divergentBranches == 0 &&
           counts.waste() < kNotableWaste;
  });
  totals_->setCounts(run ? std::optional(run.result->report.counts) : std::nullopt);
  resizeEvent(nullptr);
  lines_->refresh(-1);
}

void CountsView::resizeEvent(QResizeEvent* /*event*/) {
  constexpr int kRoomyHeight = 370;
  totals_->setMinimumHeight(totals_->wantedHeight(height() >= kRoomyHeight));
}

TableContent CountsView::byLine(const BarTable& table) const {
  const bool wide = table.width() >= 600;
  TableContent content{
      .headerHeight = 20,
      .rowHeight = 19,
      .margin = 10,
      .help =
          "A request is one memory instruction of one warp. Global memory serves it in sectors "
          "of 32 bytes, and shared memory in wavefronts.",
      .columns = {{"Line", 40},
                  {"Code", TableContent::kRest, 10},
                  {"Requests", 60},
                  {"Sectors", 56},
                  {"Wavefronts", 72},
                  {"Lanes", 44},
                  {"Divergent", wide ? 62.0 : 0},
                  {"Ops/byte", wide ? 58.0 : 0},
                  {"Waste", 80}}};
  if (!run_) return content;
  const warps::Report& report = run_.result->report;
  const QStringList source = text(run_.kernel->source).split('\n');
  const auto addRow = [&](int line, const warps::Counts& counts) {
    const bool total = line == 0;
    const auto cell = [total](const QString& figure, double waste = 0) {
      const bool wasteful = waste >= kNotableWaste;
      return TableContent::Cell{figure,
                                wasteful ? blend(inkOfWaste(waste), theme().text, 0.15)
                                         : (figure == "–" ? theme().faint : theme().text),
                                total || wasteful};
    };
    TableContent::Cell code = cell(total ? "All lines" : source.value(line - 1).simplified().left(200));
    if (!total) {
      code.bar = [words = code.text](QPainter& painter, const QRectF& box) {
        painter.setFont(codeFont(11));
        paintText(painter, box, words, theme().text);
      };
    }
    content.rows.push_back(
        {{total ? "" : QString::number(line), theme().muted},
         code,
         cell(formatTally(requestsOfAllKinds(counts))),
         cell(formatTally(counts.sectors()), counts.excessSectors()),
         cell(formatTally(counts.wavefronts()),
              counts.wavefronts() > counts.idealWavefronts ? counts.conflicts() : 0),
         cell(formatActiveLanes(counts), counts.idleLanes()),
         cell(formatTally(counts.divergentBranches)),
         cell(formatIntensity(counts)),
         {wasteFigure(counts), blend(inkOfWaste(counts.waste()), theme().text, 0.15), true}});
  };
  addRow(0, report.counts);
  for (const warps::LineCounts& each : listed_) addRow(each.line, each.counts);

  content.describe = [all = report.counts, lines = listed_, source](int row) {
    if (row == 0) return wasteAccount(all);
    const warps::LineCounts& each = lines[row - 1];
    return source.value(each.line - 1).simplified().left(200) + "\n" + wasteAccount(each.counts);
  };
  content.underRows = [&table](QPainter& painter) {
    painter.fillRect(table.rowBox(0), theme().field);
    if (table.chosenRow() >= 0) painter.fillRect(table.rowBox(table.chosenRow()), theme().hover);
  };
  return content;
}

}  // namespace ks::ui
