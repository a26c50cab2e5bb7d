#pragma once

#include <QWidget>

#include "gpu/warps/kernel_version.h"

namespace ks::ui {

class BarTable;
class Card;
class MatrixPictures;
class OutputPlot;
class ResponsePlot;
struct TableContent;

/// What the kernel has computed, against the reference. It does no work while it is hidden.
class OutputView : public QWidget {
  Q_OBJECT

 public:
  OutputView();

  void setRun(const KernelVersion& run);  ///< which may be null

 Q_SIGNALS:
  void elementChosen(int index);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void present();
  TableContent elements(const BarTable& table) const;

  OutputPlot* plot_;
  MatrixPictures* matrices_;
  ResponsePlot* response_;
  BarTable* elements_;
  Card* outputCard_;
  Card* responseCard_;
  Card* elementCard_;
  std::shared_ptr<const warps::Result> result_;  ///< null if there is no output
  std::vector<int> listed_;
  bool stale_ = false;
};

}  // namespace ks::ui
