#pragma once

#include "gpu/tour/snapshot.h"
#include "ui/common/plot.h"

namespace ks::ui {

/// How many chains have each length, beside the best tour so far.
class SpreadPlot : public Plot {
 public:
  SpreadPlot();

  void setSnapshot(const tour::Snapshot& snapshot);

 private:
  void colourGraphs() override;

  QCPBars* bars_;
  QCPItemStraightLine* best_;
  QCPItemText* bestLabel_;
};

}  // namespace ks::ui
