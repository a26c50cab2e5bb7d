#pragma once

#include <QDialog>
#include <QTimer>

#include "ui/teach/presenter.h"

class QListWidget;
class QPlainTextEdit;

namespace ks::ui {

/// A lesson's script, with its mistakes, beside the slide of the step that the caret is in.
class ScriptEditor : public QDialog {
  Q_OBJECT

 public:
  struct Mistake {
    int line = 0;
    QString cause;
  };

  ScriptEditor(const LessonActions& actions, QWidget* window);

  /// Unless the editor has a newer text that it has yet to report. It can be undone.
  void setScript(const QString& script);
  void setMistakes(const std::vector<Mistake>& mistakes);
  void setPage(LessonPage page, std::vector<Presenter::Subject> subjects, bool moving);
  void goToLine(int line);

  /// Reports now what would be reported when the hand rests.
  void flush();

 Q_SIGNALS:
  void rested(const QString& script, int caretLine);

 protected:
  void hideEvent(QHideEvent* event) override;

 private:
  QPlainTextEdit* text_;
  QListWidget* mistakes_;
  Presenter* slide_;
  QTextBrowser* notes_;
  QTimer rest_;
};

}  // namespace ks::ui
