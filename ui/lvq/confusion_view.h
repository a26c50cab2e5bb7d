#pragma once

#include <QWidget>

#include "ui/lvq/confusion.h"

class QToolButton;

namespace ks::ui {

class CellSamples;
class ConfusionGrid;
class ElidedLabel;

/// The confusion matrix, and the samples of its open cell beside the prototypes that won them. Until the user
/// picks a cell, the commonest mistake is open.
class ConfusionView : public QWidget {
  Q_OBJECT

 public:
  ConfusionView();

  void setSnapshot(std::shared_ptr<const lvq::Snapshot> snapshot);  ///< null clears it

 protected:
  void showEvent(QShowEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void present();
  void pick(ClassPair cell);
  void stepThroughMistakes(int by);
  void divide();
  void nameCell();

  std::shared_ptr<const lvq::Snapshot> snapshot_;
  std::shared_ptr<const Confusion> confusion_;  ///< of `snapshot_`, once that has been shown
  std::optional<ClassPair> picked_;
  ClassPair open_;

  ConfusionGrid* grid_;
  CellSamples* samples_;
  QWidget* detail_ = new QWidget;
  ElidedLabel* title_;
  ElidedLabel* caption_;
  QToolButton* previous_;
  QToolButton* next_;
};

}  // namespace ks::ui
