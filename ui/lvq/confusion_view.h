#pragma once

#include <QWidget>

#include "gpu/lvq/snapshot.h"

namespace ks::ui {

/// The confusion matrix, and the samples of its open cell beside the prototypes that won them.
class ConfusionView : public QWidget {
  Q_OBJECT

 public:
  ConfusionView();

  void setSnapshot(std::shared_ptr<const lvq::Snapshot> snapshot);  ///< null clears it
};

}  // namespace ks::ui
