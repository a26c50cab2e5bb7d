#pragma once

#include <optional>

#include "gpu/lvq/recipe.h"
#include "ui/common/track.h"
#include "ui/common/widgets.h"

namespace ks::ui {

/// How fast training may go: from a step at a time to full speed. Until the user takes hold of the handle it
/// moves by itself, slowly at first, where most happens, so that any run lasts several seconds.
class PaceControl : public QWidget {
  Q_OBJECT

 public:
  PaceControl();

  /// The handle's range follows the run's steps and length.
  void follow(const lvq::Plan& plan, double epoch);
  void setFullSpeed();

  /// None for full speed.
  std::optional<double> epochsPerSecond() const { return paceAt(epoch_); }
  std::optional<double> paceAt(double epoch) const;

 Q_SIGNALS:
  void changed();

 private:
  double slowest() const;
  double fastest() const;
  QString describe() const;
  void showPace();

  Track* handle_ = new Track("Pace", &Theme::accent);
  QToolButton* automatic_ = new QToolButton;
  ElidedLabel* readout_ = new ElidedLabel("muted");
  lvq::Plan plan_{.epochs = 10, .batch = 1, .trainRows = 100};  ///< a guess, until a run has one
  double epoch_ = 0;
  std::optional<double> announced_;
};

}  // namespace ks::ui
