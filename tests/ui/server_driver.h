#pragma once

#include <QTextEdit>

#include "gpu/wire/process.h"
#include "tests/support/system.h"
#include "tests/ui/window_driver.h"

namespace ks::test {

/// A user's hands on the Device menu and its dialog. The server is an engine on this machine.
class ServerDriver : protected WindowDriver {
 protected:
  /// It comes first in the command, and the command says it as the engine ends.
  static constexpr const char* kName = "zqserver";

  /// On Windows, a process is most easily found by a name of its own.
  QString engineName() const { return QDir(folder.path()).dirName() + ".exe"; }

  QString engineCommand() const {
    if (kOnWindows) {
      const QString engine = QDir::toNativeSeparators(folder.filePath(engineName()));
      QFile::copy(QString::fromStdString(wire::enginePath().string()), engine);
      return QString("set n=%1& %2& echo Connection to %1 closed.>&2").arg(kName, engine);
    }
    return QString("n=%1; sh -c 'echo $$ >%2; exec %3'; echo Connection to $n closed. >&2")
        .arg(kName, folder.filePath("pid"), QString::fromStdString(wire::enginePath().string()));
  }

  void killEngine() const {
    const QString pid = readFile(folder.filePath("pid")).trimmed();
    QCOMPARE(kOnWindows ? QProcess::execute("taskkill", {"/f", "/im", engineName()})
                        : QProcess::execute("sh", {"-c", "kill -KILL " + pid}),
             0);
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
