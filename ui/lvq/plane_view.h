#pragma once

#include <QWidget>

#include "gpu/lvq/snapshot.h"

namespace ks::ui {

/// Samples and prototypes in two dimensions, with the decision regions if the data has no more.
class PlaneView : public QWidget {
  Q_OBJECT

 public:
  PlaneView();

  void setSnapshot(std::shared_ptr<const lvq::Snapshot> snapshot);  ///< null clears it
};

}  // namespace ks::ui
