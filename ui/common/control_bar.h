#pragma once

#include <QComboBox>
#include <QFrame>
#include <QMenu>
#include <QTabBar>

#include "gpu/runtime/method.h"

namespace ks::ui {

/// The strip at the top: workbench, input, device, method and the run controls. Its signals report only what
/// the user does, never what is set here.
class ControlBar : public QFrame {
  Q_OBJECT

 public:
  struct Controls {
    QAction* open;
    QMenu* samples;
    QAction* run;
    QAction* pause;
    QAction* step;
    QAction* stop;
    QAction* record = nullptr;  ///< these three show only their icons
    QAction* figure = nullptr;
    QAction* home = nullptr;
  };

  ControlBar(const QStringList& workbenches, const Controls& controls);

  /// With -1 none is shown as chosen, and a click on any of them is reported.
  void setWorkbench(int index);

  /// `devices` is null until the probe has answered.
  void setDevices(const DeviceList* devices, const DeviceChoice& chosen);
  void showModelAsDevice();  ///< in place of those, for a method that runs on no other
  void setMethods(std::span<const MethodInfo> methods, std::string_view chosen);

 Q_SIGNALS:
  void workbenchChosen(int index);
  void deviceChosen(const ks::DeviceChoice& choice);
  void methodChosen(const QString& name);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  bool isIdle() const;

  QTabBar* tabs_ = new QTabBar;
  QComboBox* device_ = new QComboBox;
  QComboBox* method_ = new QComboBox;
};

}  // namespace ks::ui
