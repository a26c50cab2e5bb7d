#include "ui/profile/timings_panel.h"

#include <QHeaderView>
#include <array>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/table_model.h"
#include "ui/common/widgets.h"
#include "ui/profile/time_bars.h"

namespace ks::ui {
namespace {

// clang-format off
const std::array<TableModel::Column, 9> kTimingColumns{{
    {"Kernel or stage", 186, Qt::AlignLeft, "Every kernel launch, copy and CPU stage of the run. Double-click one for its card."},
    {"Device", 66, Qt::AlignLeft, "Where it ran. A card's work is timed by the card's own clock, and the CPU's by the wall clock."},
    {"Calls", 66, Qt::AlignRight, "How often it has run."},
    {"Last", 74, Qt::AlignRight, "The time of its latest call."},
    {"Mean", 74, Qt::AlignRight, "The mean time of a call."},
    {"Total", 74, Qt::AlignRight, "The time of all its calls."},
    {"Share", 66, Qt::AlignRight, "Its part of all the time on its device."},
    {"Launch shape", 186, Qt::AlignLeft, "Of the latest call: blocks × threads for a kernel, tasks and threads on the CPU."},
    {"", 0, Qt::AlignLeft, "Total time, on a logarithmic scale."},
}};
// clang-format on

/// A fast card's kernels take less time than the set-up around them, and would otherwise scroll out of sight.
Activity groupOf(const TimingTable::Row& row) {
  return row.activity == Activity::LibraryCall ? Activity::Kernel : row.activity;
}

/// Stretches its rows a little, so that the last one in view is never cut in half.
class WholeRowTable : public QTableView {
 protected:
  void resizeEvent(QResizeEvent* event) override {
    constexpr int kLeastHeight = 18;
    const int room = viewport()->height();
    verticalHeader()->setDefaultSectionSize(room / std::max(1, room / kLeastHeight));
    QTableView::resizeEvent(event);
  }
};

}  // namespace

class TimingModel : public TableModel {
 public:
  explicit TimingModel(QObject* parent) : TableModel(kTimingColumns, parent) {}

  void setTimings(const TimingTable& timings, int card) {
    change(static_cast<int>(timings.rows().size()), [&] {
      rows_ = timings.rows();
      std::stable_sort(rows_.begin(), rows_.end(), [](const auto& a, const auto& b) {
        return std::pair(groupOf(a), -a.totalMs) < std::pair(groupOf(b), -b.totalMs);
      });
      timings_ = timings;
      card_ = card;
    });
  }

  const std::vector<TimingTable::Row>& rows() const { return rows_; }

 private:
  QString cell(int index, int column) const override {
    const TimingTable::Row& row = rows_[index];
    switch (column) {
      case TimingsPanel::kName:
        return text(row.name);
      case TimingsPanel::kDevice:
        return row.onCpu() ? "CPU" : QString("CUDA %1").arg(card_);
      case TimingsPanel::kCalls:
        return formatCount(static_cast<double>(row.calls));
      case TimingsPanel::kLast:
        return formatDuration(row.lastMs);
      case TimingsPanel::kMean:
        return formatDuration(row.meanMs());
      case TimingsPanel::kTotal:
        return formatDuration(row.totalMs);
      case TimingsPanel::kShare:
        return QString::number(100 * timings_.share(row), 'f', 1) + "%";
      case TimingsPanel::kShape:
        return text(row.shapeText());
      default:
        return {};
    }
  }

  TimingTable timings_;
  std::vector<TimingTable::Row> rows_;  ///< in the order shown
  int card_ = 0;
};

TimingsPanel::TimingsPanel() : model_(new TimingModel(this)) {
  auto* table = new WholeRowTable;
  table->setObjectName("timingsTable");
  addTimeBars(*table, kBar, model_->rows());
  makePlain(*table);
  model_->attach(*table);

  table->setAccessibleName("Timings");
  describeView(table, "Up and Down choose a kernel, and Enter opens its card.");
  const auto report = [this](auto signal) {
    return [this, signal](const QModelIndex& index) {
      const TimingTable::Row& row = model_->rows()[index.row()];
      Q_EMIT(this->*signal)(text(row.name), row.onCpu());
    };
  };
  connect(table, &QTableView::clicked, this, report(&TimingsPanel::selected));
  connect(table, &QTableView::activated, this, report(&TimingsPanel::opened));

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(table);
}

void TimingsPanel::setTimings(const TimingTable& timings, const Device& device) {
  model_->setTimings(timings, device.index);
}

}  // namespace ks::ui
