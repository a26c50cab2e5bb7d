#pragma once

#include <QWidget>

#include "gpu/runtime/device.h"
#include "gpu/runtime/timing.h"

namespace ks::ui {

class Card;
class TimingModel;

/// A run's kernels, then its copies, then its CPU stages, each longest first: a table with a bar chart of the
/// totals beside it.
class TimingsPanel : public QWidget {
  Q_OBJECT

 public:
  enum Column { kName, kDevice, kCalls, kLast, kMean, kTotal, kShare, kShape, kBar };

  TimingsPanel();

  /// `cpu` ran the CPU stages, and `device` the rest.
  void setTimings(const TimingTable& timings, const Device& device, const Device& cpu);
  void clear();

 private:
  TimingModel* model_;
  Card* card_ = nullptr;
};

}  // namespace ks::ui
