#pragma once

#include <QTextBrowser>

#include "tests/ui/window_driver.h"

namespace ks::test {

class LessonDriver : public WindowDriver {
 protected:
  app::LessonController& lessons() { return window->lessons(); }
  QString said() { return find<QTextBrowser>("lessonText").toPlainText().replace(QChar::Nbsp, ' '); }
  bool restsAt(int step) {
    return eventually([&] { return lessons().isOpen() && lessons().step() == step && !lessons().busy(); });
  }
  void openLesson(const QByteArray& script) {
    openWindow();
    window->files().openLesson(writeFile(folder, "tour.lesson", script));
  }
};

}  // namespace ks::test
