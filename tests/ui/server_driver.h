#pragma once

#include <QTextEdit>
#include <csignal>

#include "gpu/wire/process.h"
#include "tests/ui/window_driver.h"

namespace ks::test {

/// A user's hands on the Device menu and its dialog. The server is an engine on this machine.
class ServerDriver : protected WindowDriver {
 protected:
  /// It comes first in the command, and the command says it as the engine ends.
  static constexpr const char* kName = "zqserver";

  QString engineCommand() const {
    return QString("n=%1; sh -c 'echo $$ >%2; exec %3'; echo Connection to $n closed. >&2")
        .arg(kName, folder.filePath("pid"), QString::fromStdString(wire::enginePath().string()));
  }

  void killEngine() const {
    const int pid = readFile(folder.filePath("pid")).trimmed().toInt();
    QVERIFY(pid > 1 && ::kill(pid, SIGKILL) == 0);
  }

  void choose(const QString& action) { find<QAction>(action).trigger(); }
  QString message() { return find<QTextEdit>("serverMessage").toPlainText(); }
  bool asks(const QString& words) {
    return eventually([&] { return message().contains(words); });
  }

  void enter(const QString& route, const QString& name) {
    choose("connectServer");
    pick("serverRoute", route);
    type("serverName", name);
    click("serverNext");
  }

  bool connected() {
    if (!eventually(
            [&] { return !find("serverDialog").isVisible() && window->stage().devices() != nullptr; }))
      return false;
    reactivate();
    return session->engines.server().has_value();
  }

  bool connectToEngine() {
    enter("Command", engineCommand());
    return connected();
  }

  bool toldOfLoss() {
    return eventually([&] { return find("serverText").isVisible() && state() == State::Idle; });
  }

  const app::RunLog& log() { return window->controller(window->stage().workbench()).log(); }

  /// Waits for a result of the run in sight from there.
  bool runsOn(bool server) {
    return eventually(
        [&] { return log().result && log().location && log().location->device.remote == server; });
  }

  bool settled() {
    return eventually([&] { return state() == State::Idle && !window->stage().busy(); });
  }

  bool finish(const app::LoadRequest& source, const Values& values = {}) {
    const int before = finished;
    window->files().open(source, Settings{.values = values});
    return idleAfter(before + 1) && settled() && log().outcome->kind == Outcome::Kind::Done;
  }

  void photographBoth(const QString& name, QWidget* widget = nullptr) {
    QCOMPARE(window->size(), QSize(1280, 720));
    if (qEnvironmentVariableIsEmpty("KERNELSCOPE_SHOTS")) return;
    for (const char* theme : {"-light", "-dark"}) {
      photograph(name + theme, widget);
      choose("darkTheme");
    }
  }
};

}  // namespace ks::test
