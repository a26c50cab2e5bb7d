#pragma once

#include <QComboBox>

#include "ui/common/throttle.h"
#include "ui/common/widgets.h"

namespace ks::ui {

class ComparisonModel;
class LineChart;
struct RunSummary;

/// The latest run against a pinned one: a curve of each, and their figures and kernels side by side.
class CompareView : public QWidget {
 public:
  enum Column { kName, kPinned, kLatest, kChange };

  /// The actions are for its buttons.
  CompareView(QAction* pin, QAction* unpin);

  /// Either may be null. They must live until the next call, which also tells of any change in them.
  void setRuns(const RunSummary* pinned, const RunSummary* latest);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void showAll();

  const RunSummary* pinned_ = nullptr;
  const RunSummary* latest_ = nullptr;
  QComboBox* curve_;
  QComboBox* timeKind_;
  ElidedLabel* pinnedName_ = new ElidedLabel("small");
  ElidedLabel* latestName_ = new ElidedLabel("small");
  LineChart* chart_;
  ComparisonModel* model_;
  Throttle pace_;
};

}  // namespace ks::ui
