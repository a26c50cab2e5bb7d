#include "ui/profile/compare_view.h"

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/table_model.h"
#include "ui/common/theme.h"
#include "ui/profile/lab_wording.h"
#include "ui/profile/line_chart.h"
#include "ui/profile/run_summary.h"

namespace ks::ui {
namespace {

// clang-format off
const std::array<TableModel::Column, 4> kCompareColumns{{
    {"Figure, kernel or stage", 0, Qt::AlignLeft, "The runs' figures, and then every kernel, copy and CPU stage of either."},
    {"Pinned", 84, Qt::AlignRight, "In the run that was pinned."},
    {"Latest", 84, Qt::AlignRight, "In the latest run."},
    {"Change", 96, Qt::AlignRight, "From the pinned run to the latest."},
}};
// clang-format on

QString changeText(double from, double to) {
  if (from == to) return "same";
  if (!(from > 0 && to > 0)) return {};
  if (to >= 2 * from) return formatFactor(to / from) + " more";
  if (from >= 2 * to) return formatFactor(from / to) + " less";
  return (to > from ? "+" : "−") + formatPercent(std::abs(to / from - 1));
}

}  // namespace

class ComparisonModel : public TableModel {
 public:
  explicit ComparisonModel(QObject* parent) : TableModel(kCompareColumns, parent) {}

  void setRuns(const std::array<const RunSummary*, 2>& runs, bool means) {
    std::vector<Row> rows;
    const auto enter = [&rows](int run, const RunSummary::Figure& figure) {
      auto row = std::ranges::find(rows, figure.name, &Row::name);
      if (row == rows.end()) row = rows.insert(row, {figure.name, figure.label});
      row->values[run] = figure.value;
    };
    for (const int run : {0, 1}) {
      for (const RunSummary::Figure& figure :
           runs[run] != nullptr ? runs[run]->figures : std::vector<RunSummary::Figure>())
        enter(run, figure);
    }
    const auto figures = std::ssize(rows);
    for (const int run : {0, 1}) {
      for (const lab::Kernel& kernel :
           runs[run] != nullptr ? runs[run]->kernels : std::vector<lab::Kernel>()) {
        enter(run, {text(kernel.row.name) + " · " + briefName(kernel.device),
                    means ? kernel.row.meanMs() : kernel.row.totalMs, formatDuration});
      }
    }
    std::stable_sort(rows.begin() + figures, rows.end(), [](const Row& a, const Row& b) {
      return std::max(a.values[0], a.values[1]) > std::max(b.values[0], b.values[1]);
    });
    change(static_cast<int>(rows.size()), [&] { rows_ = std::move(rows); });
  }

 private:
  struct Row {
    QString name;
    std::function<QString(double)> label;
    std::array<std::optional<double>, 2> values;
  };

  QString cell(int index, int column) const override {
    const Row& row = rows_[index];
    if (column == CompareView::kName) return row.name;
    if (column == CompareView::kChange)
      return row.values[0] && row.values[1] ? changeText(*row.values[0], *row.values[1]) : "";
    const std::optional<double>& value = row.values[column - CompareView::kPinned];
    return value ? row.label(*value) : "–";
  }

  std::vector<Row> rows_;
};

CompareView::CompareView(QAction* pin, QAction* unpin)
    : curve_(makePicker("Curve")),
      timeKind_(makePicker("Kernel times")),
      chart_(new LineChart("compareChart")),
      model_(new ComparisonModel(this)),
      pace_(Throttle::Interval(150), Throttle::Interval(1000), [this] { showAll(); }) {
  pinnedName_->setObjectName("pinnedRun");
  latestName_->setObjectName("latestRun");
  curve_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  timeKind_->addItems({"Total times", "Mean of a call"});
  markViewControl(curve_, "Which curve of the two runs is plotted.");
  markViewControl(timeKind_,
                  "Compare each kernel's time in the whole run, or in one call, which is fair to runs of "
                  "different lengths.");
  markChrome({curve_, timeKind_});
  for (const QComboBox* picker : {curve_, timeKind_})
    connect(picker, &QComboBox::activated, this, [this] { showAll(); });
  auto* table = new QTableView;
  table->setObjectName("comparison");
  table->setAccessibleName("The two runs");
  describeView(table, "Each kernel's time in the pinned run and in the latest.");
  makePlain(*table);
  table->verticalHeader()->setDefaultSectionSize(19);
  table->setFixedWidth(510);
  model_->attach(*table);

  auto* tools = new QHBoxLayout;
  tools->addWidget(makeSmallButton(pin));
  tools->addWidget(makeSmallButton(unpin));
  tools->addWidget(curve_);
  tools->addStretch();
  tools->addWidget(timeKind_);
  auto* left = new QVBoxLayout;
  left->setSpacing(2);
  left->addWidget(pinnedName_);
  left->addWidget(latestName_);
  left->addWidget(chart_, 1);
  auto* row = new QHBoxLayout;
  row->setSpacing(2 * kGap);
  row->addLayout(left, 1);
  row->addWidget(table);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(4);
  layout->addLayout(tools);
  layout->addLayout(row, 1);
}

void CompareView::setRuns(const RunSummary* pinned, const RunSummary* latest) {
  pinned_ = pinned;
  latest_ = latest;
  if (isVisible()) pace_.request();
}

void CompareView::showEvent(QShowEvent* /*event*/) {
  pace_.runNow();
}

void CompareView::showAll() {
  const auto describe = [](const RunSummary* run, const char* otherwise) {
    return run != nullptr ? run->input + ", " + run->settings : otherwise;
  };
  pinnedName_->setContent("Pinned: " +
                          describe(pinned_, "nothing yet. Pin this run, change something, and run again."));
  latestName_->setContent("Latest: " + describe(latest_, "none since. Change something, and run again."));
  latestName_->setVisible(pinned_ != nullptr || latest_ != nullptr);
  model_->setRuns({pinned_, latest_}, timeKind_->currentIndex() == 1);

  const RunSummary* lead = latest_ != nullptr && !latest_->curves.empty() ? latest_ : pinned_;
  curve_->setVisible(lead != nullptr && !lead->curves.empty());
  if (curve_->isHidden()) return chart_->setChart({.whenEmpty = "A run's curves appear here."});
  if (curve_->itemText(0) != lead->curves.front().name) {
    curve_->clear();
    for (const RunSummary::Curve& curve : lead->curves) curve_->addItem(curve.name);
  }
  const int index = curve_->currentIndex();
  Chart chart{lead->curves[index].x, lead->curves[index].y};
  for (const RunSummary* run : {pinned_, latest_}) {
    if (run == nullptr || index >= std::ssize(run->curves)) continue;
    const bool pinned = run == pinned_;
    const std::vector<Chart::Point>& points = run->curves[index].points;
    chart.series.push_back(
        {pinned ? "pinned" : "latest", [pinned] { return pinned ? theme().warm : theme().accent; }, points,
         points.size() <= 40 ? Chart::Series::Style::Marked : Chart::Series::Style::Line, pinned});
  }
  chart_->setChart(std::move(chart));
}

}  // namespace ks::ui
