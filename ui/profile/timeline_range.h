#pragma once

#include <QObject>
#include <optional>

#include "gpu/lab/trace.h"

namespace ks::ui {

/// Which part of a trace is in view, and which is selected.
class TimelineRange : public QObject {
  Q_OBJECT

 public:
  void setTrace(const lab::Trace* trace);  ///< drops the zoom and the selection, without a signal
  bool blank() const { return trace_ == nullptr || trace_->empty(); }

  lab::Period view() const;
  bool zoomed() const { return zoom_.has_value(); }
  void showPeriod(const lab::Period& period);
  void fit();
  void zoom(double factor);  ///< about the selection if that is in view; over 1 is closer
  void zoomAbout(lab::Nanos pivot, double factor);
  void pan(double views);
  void centreOn(double share);  ///< of the whole run
  void followEnd();

  const lab::Period& selection() const { return selection_; }  ///< empty for none
  void select(const lab::Period& period);
  void extendSelection(int direction);

 Q_SIGNALS:
  void viewChanged();
  void selectionChanged();

 private:
  const lab::Trace* trace_ = nullptr;
  std::optional<lab::Period> zoom_;  ///< none shows the whole run, as it grows
  bool atEnd_ = false;               ///< the zoomed view moves with the end of the run
  lab::Period selection_;
};

}  // namespace ks::ui
