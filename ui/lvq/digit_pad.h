#pragma once

#include <QWidget>

#include "gpu/lvq/snapshot.h"

namespace ks::ui {

/// A pad to draw on, and what a model of images makes of the drawing. For a model of a table it says so.
class DigitPad : public QWidget {
  Q_OBJECT

 public:
  DigitPad();

  void setModel(std::shared_ptr<const lvq::Model> model);  ///< null clears it
};

}  // namespace ks::ui
