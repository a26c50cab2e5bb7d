#pragma once

#include "gpu/lab/trace_statistics.h"
#include "ui/common/painted_view.h"
#include "ui/profile/timeline_range.h"
#include "ui/profile/timeline_strip.h"
#include "ui/profile/timeline_style.h"

namespace ks::ui {

class TimelineGestures;

/// Draws a trace's lanes under a time axis, and says what lies where.
class TimelineView : public PaintedView {
  Q_OBJECT

 public:
  TimelineView();

  void setTrace(const lab::Trace* trace);  ///< also drops the zoom and the selection
  void traceChanged() { redraw(); }
  void setUsage(const std::vector<lab::LaneStatistics>& lanes);  ///< for the lanes' headings
  void choose(const KernelChoice& kernel);

  TimelineRange& range() { return range_; }
  lab::Period view() const { return range_.view(); }
  bool zoomed() const { return range_.zoomed(); }

  QRect plot() const;
  QRect laneBox(const lab::LaneId& lane);
  double xOf(lab::Nanos time) const;
  lab::Nanos timeAt(double x) const;
  const lab::TracedKernel* kernelAt(const QPointF& point);  ///< or null
  int fullHeight() const;                                   ///< past which the lanes grow no taller

 Q_SIGNALS:
  void rangeChanged();  ///< the user changed the view or the selection
  void selected(const QString& name, bool onCpu);
  void opened(const QString& name, bool onCpu);

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

 private:
  struct Hit {
    const lab::Lane* lane = nullptr;
    std::int64_t event = -1;
  };

  bool blank() const { return range_.blank(); }
  lab::Period unfolded() const { return {trace_->past().horizon, trace_->whole().to}; }
  Hit hitAt(const QPointF& point) const;
  const lab::Usage* usageOf(const lab::LaneId& lane) const;
  QString describeEvent(const lab::Lane& lane, std::int64_t index) const;

  void drawAxis(QPainter& painter) const;
  void drawHeading(QPainter& painter, const LaneStrip& strip) const;
  void drawFolded(QPainter& painter) const;
  void drawSelection(QPainter& painter) const;
  void drawScroller(QPainter& painter) const;

  void redraw();

  const lab::Trace* trace_ = nullptr;
  TimelineRange range_;
  TimelineGestures* gestures_;
  KernelChoice chosen_;
  std::vector<lab::LaneStatistics> usage_;

  std::vector<LaneStrip::Ink> inks_;
  std::vector<LaneStrip> strips_;
};

}  // namespace ks::ui
