#pragma once

#include "gpu/lvq/snapshot.h"
#include "gpu/lvq/tally.h"
#include "ui/common/headline.h"

namespace ks::ui {

/// The data or the model, the run's main figures, and a line on what those figures were measured on.
class LvqHeadline : public QWidget {
 public:
  LvqHeadline();

  void showData(const lvq::Dataset& dataset);  ///< with no figures yet
  void showRun(const lvq::Snapshot& snapshot, const std::optional<Device>& device);

  /// `answers` may be null.
  void showModel(const QString& name, const lvq::Model& model, const lvq::Classification* answers);

 private:
  void setCaptions(const QStringList& captions);

  /// Puts the commonest class's share in a figure. Returns a sentence if most of some class is missed.
  QString showClasses(int figure, const lvq::Schema& schema, const lvq::Tally& tally);

  Headline* headline_;
  ElidedLabel* remark_ = new ElidedLabel("muted");
  QString dataLine_;  ///< from showData
};

/// "96.13%".
QString formatAccuracy(double share);

}  // namespace ks::ui
