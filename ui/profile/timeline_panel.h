#pragma once

#include <QWidget>
#include <string_view>

#include "gpu/lab/trace_statistics.h"
#include "ui/common/throttle.h"
#include "ui/profile/timeline_style.h"

namespace ks::ui {

class BarTable;
class ElidedLabel;
class HistogramView;
class RangeUsage;
class TimelineView;

/// A trace's lanes, with the statistics of the selected range or else of what is in view.
class TimelinePanel : public QWidget {
  Q_OBJECT

 public:
  TimelinePanel();

  /// May be null. The trace must outlive the panel, or be replaced first. Drops the zoom and the selection.
  void setTrace(const lab::Trace* trace);
  void traceChanged();

  void select(std::string_view name, bool onCpu);  ///< for the histogram; sends no signal
  void zoomIn();
  void zoomOut();
  void fit();
  void showRange(double fromMs, double toMs);

  const lab::RangeStatistics& statistics() const { return statistics_; }
  QSize minimumSizeHint() const override { return {720, 150}; }
  QSize sizeHint() const override { return {1240, 330}; }

 Q_SIGNALS:
  void selected(const QString& name, bool onCpu);
  void opened(const QString& name, bool onCpu);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  bool blank() const { return trace_ == nullptr || trace_->empty(); }
  void place();
  void showLanes();
  void showStatistics();
  void showChosen();

  const lab::Trace* trace_ = nullptr;
  std::int64_t clearings_ = 0;
  lab::RangeStatistics statistics_;
  KernelChoice chosen_;  ///< without a name, the kernel that took longest is shown

  QWidget* body_;
  TimelineView* lanes_;
  RangeUsage* usage_;
  BarTable* table_;
  HistogramView* histogram_;
  ElidedLabel* hint_;
  ElidedLabel* caption_;
  Throttle liveLanes_;
  Throttle liveStatistics_;
};

}  // namespace ks::ui
