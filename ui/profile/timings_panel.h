#pragma once

#include <QWidget>

#include "gpu/runtime/device.h"
#include "gpu/runtime/timing.h"

namespace ks::ui {

class TimingModel;

/// A run's kernels, then its copies, then its CPU stages, each longest first: a table with a bar chart of the
/// totals beside it.
class TimingsPanel : public QWidget {
  Q_OBJECT

 public:
  enum Column { kName, kDevice, kCalls, kLast, kMean, kTotal, kShare, kShape, kBar };

  TimingsPanel();

  /// `device` ran all but the CPU stages.
  void setTimings(const TimingTable& timings, const Device& device);

 Q_SIGNALS:
  void selected(const QString& name, bool onCpu);
  void opened(const QString& name, bool onCpu);  ///< by a double click, or Enter

 private:
  TimingModel* model_;
};

}  // namespace ks::ui
