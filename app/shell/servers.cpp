#include "app/shell/servers.h"

#include <QJsonObject>
#include <QRegularExpression>

#include "app/shell/server_dialog.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

/// On one line.
QString shortenedTo(qsizetype most, const QString& text) {
  const QString line = text.simplified();
  return line.size() <= most ? line : line.left(most / 2) + "…" + line.right(most / 2);
}

}  // namespace

Servers::Servers(QWidget* window, Engines& engines, RunCoordinator& runs, const Actions& actions)
    : window_(window), engines_(engines), runs_(runs), actions_(actions) {
  using namespace std::chrono_literals;
  banner_->setProperty("private", true);
  banner_->findChild<QLabel*>()->setObjectName("serverText");
  actions.recentServers->setProperty("private", true);
  actions.disconnectServer->setEnabled(engines.server().has_value());

  connect(actions.connectServer, &QAction::triggered, this, [this] { dialog().offer(recent_.value(0)); });
  connect(actions.disconnectServer, &QAction::triggered, this, [this] {
    runs_.moveRun();
    engines_.leave();
  });
  connect(&engines, &Engines::lost, this, &Servers::noteLoss);
  connect(&engines, &Engines::changed, this, [this] {
    actions_.disconnectServer->setEnabled(engines_.server().has_value());
    engines_.server() ? delayClock_.start(1s) : delayClock_.stop();
    runs_.probeAgain();
  });
  delayClock_.callOnTimeout(this, &Servers::delayChanged);
  showRecent();
}

Servers::~Servers() = default;

ServerDialog& Servers::dialog() {
  if (dialog_) return *dialog_;
  dialog_ = std::make_unique<ServerDialog>(window_, engines_);
  connect(dialog_.get(), &QDialog::finished, this, [this](int result) {
    if (result == QDialog::Accepted) noteConnection();
    if (const std::function<void()> then = std::exchange(then_, {})) then();
  });
  return *dialog_;
}

void Servers::connectTo(const Server& server, bool mayCopy, std::function<void()> then) {
  then_ = std::move(then);
  dialog().connectTo(server, mayCopy);
}

void Servers::noteConnection() {
  // While the banner is up, any server is an answer to it.
  if (!banner_->isHidden()) runs_.goOn(lostDevice_);
  banner_->setMessage("");
  runs_.moveRun();
  if (!engines_.server()) return;
  recent_.removeAll(*engines_.server());
  recent_.prepend(*engines_.server());
  showRecent();
  Q_EMIT recentChanged();
}

void Servers::noteLoss(const Server& server, const QString& why) {
  lostDevice_ = runs_.device();
  const auto goOnHere = [this] {
    banner_->setMessage("");
    runs_.goOn(runs_.device());
  };
  banner_->setMessage("");  // so that a closed banner opens again
  banner_->setMessage(QString("The link to %1 was lost. %2 The input and the best result are kept.")
                          .arg(server.host.isEmpty() ? "the engine" : server.host,
                               ui::sentence(shortenedTo(240, why).remove(QRegularExpression("\\.$")))));
  banner_->offer({{"Reconnect", [this, server] { connectTo(server); }}, {"Go On Here", goOnHere}});
}

QJsonArray Servers::recent() const {
  QJsonArray stored;
  for (const Server& server : recent_)
    stored.append(QJsonObject{{server.host.isEmpty() ? "command" : "host", server.name()}});
  return stored;
}

void Servers::setRecent(const QJsonArray& stored) {
  recent_.clear();
  for (const QJsonValue entry : stored) {
    const Server server{entry["host"].toString(), entry["command"].toString()};
    if (server.host.isEmpty() != server.command.isEmpty()) recent_.append(server);
  }
  showRecent();
}

void Servers::showRecent() {
  QMenu& menu = *actions_.recentServers;
  // Not `clear`, since one of the actions may be the one whose click has brought us here.
  for (QAction* action : menu.actions()) {
    menu.removeAction(action);
    action->deleteLater();
  }
  recent_ = recent_.mid(0, kMostRecent);
  for (const Server& server : std::as_const(recent_)) {
    QAction* action = menu.addAction(ui::menuText(shortenedTo(70, server.name())));
    action->setToolTip(ui::tooltip(server.name()));
    connect(action, &QAction::triggered, this, [this, server] { connectTo(server); });
  }
  menu.setEnabled(!recent_.isEmpty());
  if (recent_.isEmpty()) return;
  menu.addSeparator();
  connect(menu.addAction("&Forget These"), &QAction::triggered, this, [this] {
    setRecent({});
    Q_EMIT recentChanged();
  });
}

}  // namespace ks::app
