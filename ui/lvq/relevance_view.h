#pragma once

#include <QWidget>

#include "gpu/lvq/snapshot.h"

namespace ks::ui {

/// What GMLVQ has learned to heed. For a model without a projection it says so.
class RelevanceView : public QWidget {
  Q_OBJECT

 public:
  RelevanceView();

  void setModel(std::shared_ptr<const lvq::Model> model);  ///< null clears it
};

}  // namespace ks::ui
