#include "ui/profile/timeline_panel.h"

#include <QPainter>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/widgets.h"
#include "ui/profile/histogram_view.h"
#include "ui/profile/lab_tables.h"
#include "ui/profile/range_usage.h"
#include "ui/profile/timeline_view.h"

namespace ks::ui {
namespace {

QString captionOf(const lab::Trace& trace) {
  QStringList devices;
  if (!trace.lanes().back().id().onCpu()) devices << text(trace.device().label());
  if (trace.lanes().front().id().onCpu()) devices << text(trace.cpu().label());
  return "measured on " + devices.join(" and ");
}

}  // namespace

TimelinePanel::TimelinePanel()
    : body_(new QWidget(this)),
      lanes_(new TimelineView),
      usage_(new RangeUsage),
      table_(makeRangeTable(statistics_)),
      histogram_(new HistogramView),
      hint_(new ElidedLabel("muted")),
      caption_(new ElidedLabel("muted")),
      liveLanes_(Throttle::Interval(30), Throttle::Interval(250), [this] { showLanes(); }),
      liveStatistics_(Throttle::Interval(200), Throttle::Interval(500), [this] { showStatistics(); }) {
  setObjectName("timelinePanel");
  setAccessibleName("Timeline");
  hint_->setObjectName("timelineHint");
  hint_->setContent(
      "scroll or + − to zoom, drag the axis or ← → to pan, drag or Shift+← → to select, 0 to fit");
  markChrome({hint_});
  describeView(lanes_, hint_->content());
  describeView(table_, "Up and Down choose a kernel, and Enter opens its card.");
  caption_->setObjectName("timelineCaption");
  caption_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  for (QWidget* part : std::initializer_list<QWidget*>{lanes_, usage_, table_, histogram_, hint_, caption_})
    part->setParent(body_);
  body_->hide();

  const auto choose = [this](const QString& name, bool onCpu) {
    select(name.toStdString(), onCpu);
    Q_EMIT selected(name, onCpu);
  };
  connect(lanes_, &TimelineView::rangeChanged, this, &TimelinePanel::showStatistics);
  connect(lanes_, &TimelineView::selected, this, choose);
  connect(lanes_, &TimelineView::opened, this, &TimelinePanel::opened);
  connect(table_, &BarTable::chosen, this, [this, choose](int row) {
    choose(text(statistics_.kernels[row].kernel.name), statistics_.kernels[row].kernel.onCpu());
  });
  connect(table_, &BarTable::opened, this, [this](int row) {
    Q_EMIT opened(text(statistics_.kernels[row].kernel.name), statistics_.kernels[row].kernel.onCpu());
  });
}

void TimelinePanel::setTrace(const lab::Trace* trace) {
  trace_ = trace;
  clearings_ = trace == nullptr ? 0 : trace->clearings();
  statistics_ = {};
  table_->refresh(-1);
  lanes_->setTrace(trace);
  showLanes();
  showStatistics();
}

void TimelinePanel::traceChanged() {
  if (trace_ != nullptr && trace_->clearings() != clearings_) return setTrace(trace_);
  if (!isVisible()) return;
  if (body_->isHidden()) {
    liveLanes_.runNow();
    liveStatistics_.runNow();
  } else {
    liveLanes_.request();
    liveStatistics_.request();
  }
}

void TimelinePanel::select(std::string_view name, bool onCpu) {
  chosen_ = {std::string(name), onCpu};
  lanes_->choose(chosen_);
  showChosen();
}

void TimelinePanel::zoomIn() {
  lanes_->range().zoom(2);
}

void TimelinePanel::zoomOut() {
  lanes_->range().zoom(0.5);
}

void TimelinePanel::fit() {
  lanes_->range().fit();
}

void TimelinePanel::showRange(double fromMs, double toMs) {
  lanes_->range().showPeriod({lab::toNanos(std::min(fromMs, toMs)), lab::toNanos(std::max(fromMs, toMs))});
}

void TimelinePanel::showLanes() {
  if (!isVisible()) return;
  if (body_->isHidden() != blank()) update();
  if (!blank()) caption_->setContent(captionOf(*trace_));
  place();
  lanes_->traceChanged();
  body_->setVisible(!blank());
}

void TimelinePanel::showStatistics() {
  if (!isVisible() || blank()) return;
  const bool hasSelection = !lanes_->range().selection().empty();
  statistics_ = lab::statisticsOf(*trace_, hasSelection ? lanes_->range().selection() : lanes_->view());
  lanes_->setUsage(statistics_.lanes);
  usage_->setStatistics(statistics_,
                        hasSelection ? "Selection" : (lanes_->zoomed() ? "In view" : "Whole run"));
  showChosen();
}

void TimelinePanel::showChosen() {
  KernelChoice shown = chosen_;
  // The choice may be left from another run.
  if (blank() ||
      std::ranges::none_of(trace_->kernels(), [this](const auto& kernel) { return chosen_.is(kernel); })) {
    const std::vector<lab::KernelStatistics>& rows = statistics_.kernels;
    shown = rows.empty() ? KernelChoice{} : KernelChoice{rows[0].kernel.name, rows[0].kernel.onCpu()};
  }
  const lab::KernelStatistics* row = statistics_.find(shown.name, shown.onCpu);
  table_->refresh(row == nullptr ? -1 : static_cast<int>(row - statistics_.kernels.data()));
  histogram_->setKernel(text(shown.name), row);
}

// The figures stand beside the lanes while the panel is low, and under them once there is room.
void TimelinePanel::place() {
  constexpr int kFooter = 18;
  constexpr int kSpace = 16;
  const int high = height() - kFooter;
  const int usage = usage_->height();
  body_->setGeometry(rect());
  const int hintWidth = std::min(hint_->fontMetrics().horizontalAdvance(hint_->content()) + 4, width() / 2);
  hint_->setGeometry(0, high, hintWidth, kFooter);
  caption_->setGeometry(hintWidth + kSpace, high, width() - hintWidth - kSpace - 2, kFooter);
  if (height() >= 380 || (height() >= 300 && lanes_->fullHeight() < 300)) {
    const int lanes = std::min({lanes_->fullHeight(), high * 3 / 5, high - usage - 130});
    const int top = lanes + usage + 4;
    const int table = width() * 11 / 20;
    lanes_->setGeometry(0, 0, width(), lanes);
    usage_->setGeometry(0, lanes, width(), usage);
    table_->setGeometry(0, top, table, high - top - 2);
    histogram_->setGeometry(table + kSpace, top, width() - table - kSpace, high - top - 2);
  } else {
    const int side = std::min(width() * 2 / 5, 540);
    const int lanes = width() - side - kSpace;
    const int table = 20 + std::max(high * 3 / 5 - 20, 18) / 18 * 18;
    lanes_->setGeometry(0, 0, lanes, high - usage);
    usage_->setGeometry(0, high - usage, lanes, usage);
    table_->setGeometry(lanes + kSpace, 0, side, table);
    histogram_->setGeometry(lanes + kSpace, table + 4, side, high - table - 4);
  }
}

void TimelinePanel::paintEvent(QPaintEvent* /*event*/) {
  if (!body_->isHidden()) return;
  QPainter painter(this);
  paintNote(painter, rect(),
            "Nothing has been timed yet. The kernels, copies and stages of a run on the CPU or a card appear "
            "here.");
}

void TimelinePanel::resizeEvent(QResizeEvent* /*event*/) {
  place();
}

void TimelinePanel::showEvent(QShowEvent* /*event*/) {
  if (trace_ != nullptr && trace_->clearings() != clearings_) return setTrace(trace_);
  showLanes();
  showStatistics();
}

}  // namespace ks::ui
