#pragma once

#include <QProgressBar>
#include <QToolButton>

#include "ui/common/widgets.h"

namespace ks::ui {

/// The bottom line: the server, the device, the memory held, and the progress of long work with a way to
/// cancel it.
class StatusStrip : public QWidget {
  Q_OBJECT

 public:
  StatusStrip();

  void setDevice(const QString& line) { device_->setContent(line); }

  /// An empty name hides it. Figures leave it out.
  void setServer(const QString& name, const QString& details);

  void setMemory(std::size_t bytes);
  void showBusy(const QString& activity, double share);
  void showIdle(const QString& status);

 Q_SIGNALS:
  void cancelled();

 private:
  QLabel* server_ = makeLabel("", "small");
  ElidedLabel* device_ = new ElidedLabel("muted");
  QLabel* memory_ = makeLabel("", "muted");
  QLabel* activity_ = makeLabel("", "muted");
  QProgressBar* progress_ = new QProgressBar;
  QToolButton* cancel_ = new QToolButton;
};

}  // namespace ks::ui
