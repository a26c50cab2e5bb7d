#pragma once

#include <array>
#include <span>
#include <vector>

#include "gpu/lvq/snapshot.h"
#include "ui/common/throttle.h"
#include "ui/common/widgets.h"

namespace ks::ui {

class ScorePlot;

/// Accuracy and loss against the epoch, on the training and the test rows. The axis is the epoch's square
/// root, since most happens early. A long run is thinned evenly along it, so that it takes bounded memory.
class LearningCurves {
 public:
  LearningCurves();

  /// The page places these two, and owns them.
  Card* accuracyCard() const { return cards_[0]; }
  Card* lossCard() const { return cards_[1]; }

  void clear();
  void setEpochs(int epochs) { epochs_ = epochs; }
  void append(std::span<const lvq::CurvePoint> points);
  std::span<const lvq::CurvePoint> points() const { return kept_; }
  void redraw();

 private:
  void keep(const lvq::CurvePoint& point);

  std::array<ScorePlot*, 2> plots_;
  std::array<Card*, 2> cards_;
  Throttle pace_;
  std::vector<lvq::CurvePoint> kept_;  ///< at least `gap_` apart on the axis, and then the newest
  double gap_ = 0;
  int epochs_ = 0;
};

}  // namespace ks::ui
