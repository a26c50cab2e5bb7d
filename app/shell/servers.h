#pragma once

#include <QJsonArray>
#include <QTimer>

#include "app/shell/actions.h"
#include "app/shell/run_coordinator.h"

namespace ks::app {

class ServerDialog;

/// Carries out the Device menu, and tells of a server that was lost. Of all the window's parts only this and
/// the status line know a server's name, and they show it only in `private` widgets.
class Servers : public QObject {
  Q_OBJECT

 public:
  static constexpr int kMostRecent = 8;

  Servers(QWidget* window, Engines& engines, RunCoordinator& runs, const Actions& actions);
  ~Servers() override;

  QWidget* banner() const { return banner_; }  ///< the window takes it over

  /// Opens the dialog on an attempt. `then` is called when it closes, with a server or without.
  void connectTo(const Server& server, bool mayCopy = false, std::function<void()> then = {});

  /// For the settings, and nothing else.
  QJsonArray recent() const;
  void setRecent(const QJsonArray& stored);

 Q_SIGNALS:
  void recentChanged();
  void delayChanged();

 private:
  ServerDialog& dialog();
  void noteConnection();
  void noteLoss(const Server& server, const QString& why);
  void showRecent();

  QWidget* window_;
  Engines& engines_;
  RunCoordinator& runs_;
  const Actions& actions_;
  ui::Banner* banner_ = new ui::Banner(ui::Banner::Tone::Error);
  std::unique_ptr<ServerDialog> dialog_;
  std::function<void()> then_;
  QList<Server> recent_;
  DeviceChoice lostDevice_;
  QTimer delayClock_;
};

}  // namespace ks::app
