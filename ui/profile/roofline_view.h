#pragma once

#include <QWidget>

#include "ui/profile/roofline_scene.h"

class QComboBox;

namespace ks::ui {

class BarTable;
class ElidedLabel;
class RooflineChart;

/// The kernels of one device under the ceilings that were measured on it, as a chart and as a list.
class RooflineView : public QWidget {
  Q_OBJECT

 public:
  RooflineView();

  void setKernels(std::vector<lab::Kernel> kernels);
  void setCeilings(std::vector<lab::Ceilings> ceilings);

  /// Also turns to its device.
  void select(const lab::Kernel& kernel);

  /// Shown while the device has no ceilings.
  void setWaiting(const QString& line);

 Q_SIGNALS:
  void selected(const ks::lab::Kernel& kernel);
  void opened(const ks::lab::Kernel& kernel);
  void calibrationRequested();

 protected:
  void showEvent(QShowEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void present();
  const Device* offerDevices();  ///< returns the one to show, if there is any
  void choose(int entry);

  std::vector<lab::Kernel> kernels_;
  std::vector<lab::Ceilings> ceilings_;
  std::optional<lab::Kernel> chosen_;
  std::string chosenDevice_;
  QString waiting_;
  std::vector<Device> devices_;  ///< in the picker
  RooflineScene scene_;

  QComboBox* picker_;
  ElidedLabel* caption_;
  RooflineChart* chart_;
  BarTable* list_;
};

}  // namespace ks::ui
