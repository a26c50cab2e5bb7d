#pragma once

#include <optional>

#include "gpu/lab/trace_statistics.h"
#include "ui/common/painted_view.h"
#include "ui/profile/timeline_strip.h"
#include "ui/profile/timeline_style.h"

namespace ks::ui {

/// A trace's lanes under a time axis, with the zoom and the selected range.
class TimelineView : public PaintedView {
  Q_OBJECT

 public:
  TimelineView();

  void setTrace(const lab::Trace* trace);  ///< also drops the zoom and the selection
  void traceChanged() { redraw(); }
  void setUsage(const std::vector<lab::LaneStatistics>& lanes);  ///< for the lanes' headings
  void choose(const KernelChoice& kernel);

  lab::Period view() const;
  const lab::Period& selection() const { return selection_; }  ///< empty for none
  bool zoomed() const { return zoom_.has_value(); }
  void showPeriod(const lab::Period& period);
  void zoom(double factor);  ///< about the selection if that is in view; over 1 is closer
  void fit();

  QRect laneBox(const lab::LaneId& lane);
  double xOf(lab::Nanos time) const;
  int fullHeight() const;  ///< past which the lanes grow no taller

 Q_SIGNALS:
  void rangeChanged();  ///< the user changed the view or the selection
  void selected(const QString& name, bool onCpu);
  void opened(const QString& name, bool onCpu);

 protected:
  void arrange() override;
  void draw(QPainter& painter) override;
  QString describe(const QPointF& point) const override;

  bool event(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Drag { None, Click, Select, Pan, Scroll };

  struct Hit {
    const lab::Lane* lane = nullptr;
    std::int64_t event = -1;
  };

  bool blank() const { return trace_ == nullptr || trace_->empty(); }
  QRect plot() const;
  lab::Period unfolded() const { return {trace_->past().horizon, trace_->whole().to}; }
  lab::Nanos timeAt(double x) const;
  Hit hitAt(const QPointF& point) const;
  const lab::Usage* usageOf(const lab::LaneId& lane) const;
  QString describeEvent(const lab::Lane& lane, std::int64_t index) const;

  void drawAxis(QPainter& painter) const;
  void drawHeading(QPainter& painter, const LaneStrip& strip) const;
  void drawFolded(QPainter& painter) const;
  void drawSelection(QPainter& painter) const;
  void drawScroller(QPainter& painter) const;

  void redraw();
  void zoomAbout(lab::Nanos pivot, double factor);
  void pan(double views);
  void select(const lab::Period& period);
  void extendSelection(int direction);
  void scrollTo(double x);

  const lab::Trace* trace_ = nullptr;
  std::optional<lab::Period> zoom_;  ///< none shows the whole run, as it grows
  bool atEnd_ = false;               ///< the zoomed view moves with the end of the run
  lab::Period selection_;
  KernelChoice chosen_;
  std::vector<lab::LaneStatistics> usage_;

  std::vector<LaneStrip::Ink> inks_;
  std::vector<LaneStrip> strips_;

  Drag drag_ = Drag::None;
  double pressX_ = 0;
  lab::Nanos pressTime_ = 0;
};

}  // namespace ks::ui
