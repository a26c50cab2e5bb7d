#pragma once

#include <QObject>

#include "gpu/lab/trace.h"

class QKeyEvent;
class QMouseEvent;
class QWheelEvent;

namespace ks::ui {

class TimelineRange;
class TimelineView;

/// Turns the mouse and the keys on a TimelineView into changes of its range, and into choices of a kernel.
class TimelineGestures : public QObject {
  Q_OBJECT

 public:
  explicit TimelineGestures(TimelineView& view);  ///< which owns it

  void cancelDrag() { drag_ = Drag::None; }

 Q_SIGNALS:
  void selected(const QString& name, bool onCpu);
  void opened(const QString& name, bool onCpu);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  enum class Drag { None, Click, Select, Pan, Scroll };

  void turnWheel(const QWheelEvent& event);
  void press(const QMouseEvent& event);
  void move(double x);
  void release(const QPointF& point);
  void doubleClick(const QMouseEvent& event);
  void pressKey(const QKeyEvent& event);

  TimelineView& view_;
  TimelineRange& range_;
  Drag drag_ = Drag::None;
  double pressX_ = 0;
  lab::Nanos pressTime_ = 0;
};

}  // namespace ks::ui
