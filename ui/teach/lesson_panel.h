#pragma once

#include <QFrame>
#include <functional>

class QLabel;
class QProgressBar;
class QTextBrowser;
class QToolButton;

namespace ks::ui {

class ElidedLabel;

/// What can be done with a lesson. The strip, the presenter and the window's menu share these.
struct LessonActions {
  explicit LessonActions(QObject* owner);

  QAction* next;
  QAction* back;
  QAction* first;
  QAction* resume;
  QAction* present;
  QAction* add;
  QAction* save;
  QAction* close;
  QList<QAction*> menu;  ///< all of them, with separators
};

/// One step, as far as it has got. All but `markdown` is plain text.
struct LessonPage {
  QString title;
  QString heading;
  QString markdown;
  QString status;
  int step = 0;  ///< from 0
  int steps = 0;
  QStringList labels;  ///< of what it points at
};

/// The strip under the workbench that holds a step's text and the buttons for going on.
class LessonPanel : public QFrame {
 public:
  /// It starts hidden.
  LessonPanel(const LessonActions& actions, QWidget* parent);

  void setPage(const LessonPage& page);
  void setUnsaved(bool unsaved);

  /// Asks whether the steps that were added may be lost, and if so calls `discard`.
  void askToDiscard(const std::function<void()>& discard);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void showText();

  QAction* save_;
  ElidedLabel* title_;
  QLabel* heading_;
  ElidedLabel* place_;
  QProgressBar* progress_;
  QTextBrowser* text_;
  QToolButton* saveButton_;
  LessonPage page_;
};

}  // namespace ks::ui
