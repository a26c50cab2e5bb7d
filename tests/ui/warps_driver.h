#pragma once

#include <QApplication>
#include <QListWidget>

#include "app/warps/window/warps_controller.h"
#include "app/warps/workbench.h"
#include "tests/ui/window_driver.h"

namespace ks::test {

/// A user's hands on the Warps page.
class WarpsDriver : public WindowDriver {
 protected:
  app::WarpsController& kernels() const {
    return dynamic_cast<app::WarpsController&>(window->controller(app::warpsWorkbench()));
  }
  ui::WarpsPage& page() const { return *kernels().page(); }
  ui::KernelEditor& editor() const { return page().editor(); }
  const warps::Result& result() const { return *page().latest().result; }

  /// Until nothing is being read, compiled, run or traced.
  bool calm() {
    int rounds = 0;
    return eventually([&] {
      const bool busy = session->loader.active() || session->runner.active() || window->documents().busy() ||
                        window->stage().busy();
      rounds = busy ? 0 : rounds + 1;
      return rounds >= 2;
    });
  }

  bool openStarter(const char* name) {
    window->files().open({.sample = name, .workbench = app::warpsWorkbench()});
    return calm() && page().run();
  }

  /// From 1; 0 if the editor has none with those words.
  int lineWith(const QString& words) const {
    const qsizetype at = editor().source().indexOf(words);
    return at < 0 ? 0 : static_cast<int>(editor().source().left(at).count('\n')) + 1;
  }

  /// Clicks at the end of that line, and selects the words in it.
  void selectWords(const QString& words) {
    const int line = lineWith(words);
    QVERIFY2(line > 0, qPrintable(words));
    editor().placeCaret(line, 0);
    QTest::mouseClick(editor().viewport(), Qt::LeftButton, {}, editor().boxOf(line).center().toPoint());
    QVERIFY(editor().hasFocus() && editor().caretLine() == line);
    editor().moveCursor(QTextCursor::StartOfBlock);
    QVERIFY(editor().find(words, QTextDocument::FindCaseSensitively));
  }

  /// Through the window, so that its shortcuts see each key first.
  void typeKeys(const QString& keys) {
    for (const QChar key : keys) {
      key == '\n' ? press(Qt::Key_Return) : QTest::keyClick(window->windowHandle(), key.toLatin1());
    }
  }

  void retype(const QString& words, const QString& keys) {
    selectWords(words);
    keys.isEmpty() ? press(Qt::Key_Delete) : typeKeys(keys);
  }

  QString figureAt(const QString& words) const { return editor().markAt(lineWith(words)).figure; }
  QString problemAt(int row) { return find<QListWidget>("problems").item(row)->text(); }
};

}  // namespace ks::test
