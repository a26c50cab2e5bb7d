#pragma once

#include <QWidget>

#include "gpu/lvq/snapshot.h"

namespace ks::ui {

/// The prototypes by class: as images, or for a table as profiles over its features.
class PrototypeGallery : public QWidget {
  Q_OBJECT

 public:
  PrototypeGallery();

  void setModel(std::shared_ptr<const lvq::Model> model);  ///< null clears it
  void setWins(std::vector<int> wins);  ///< Snapshot::wins, for the tooltips; empty if unknown
};

}  // namespace ks::ui
