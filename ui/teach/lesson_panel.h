#pragma once

#include <QFrame>
#include <functional>

#include "ui/teach/lesson_text.h"

class QLabel;
class QProgressBar;
class QPushButton;
class QToolButton;

namespace ks::ui {

class ElidedLabel;
class PassageView;

/// What can be done with a lesson. The strip, the presenter and the window's menu share these.
struct LessonActions {
  explicit LessonActions(QObject* owner);

  QAction* next;
  QAction* back;
  QAction* first;
  QAction* resume;
  QAction* answer;
  QAction* present;
  QAction* edit;
  QAction* add;
  QAction* save;
  QAction* close;
  QList<QAction*> menu;  ///< all of them, with separators
};

/// One step, as far as it has got. All but its passages and notes is plain text.
struct LessonPage {
  QString title;
  QString heading;
  std::vector<Passage> passages;
  QString status;
  int step = 0;  ///< from 0
  int steps = 0;
  QStringList labels;  ///< of what it points at
  QString notes;       ///< for the speaker, as Markdown
  int revealed = 0;    ///< so many of its answers
  bool fillsPage = false;
};

/// The strip under the workbench that holds a step's text and the buttons for going on.
class LessonPanel : public QFrame {
  Q_OBJECT

 public:
  /// It starts hidden.
  LessonPanel(const LessonActions& actions, QWidget* parent);

  /// A step that fills the page is laid over `area`, a sibling.
  void setArea(QWidget* area);

  void setPage(const LessonPage& page);
  void setUnsaved(bool unsaved);

  /// Asks whether the steps that were added may be lost, and if so calls `discard`.
  void askToDiscard(const std::function<void()>& discard);

 Q_SIGNALS:
  void answerWanted(int number);  ///< from 1
  void workbenchWanted();

 protected:
  QSize sizeHint() const override;
  bool hasHeightForWidth() const override { return false; }
  bool eventFilter(QObject* watched, QEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  QAction* save_;
  ElidedLabel* title_;
  QLabel* heading_;
  ElidedLabel* place_;
  QProgressBar* progress_;
  PassageView* text_;
  PassageView* sheet_ = nullptr;
  QPushButton* uncover_;
  QToolButton* saveButton_;
};

}  // namespace ks::ui
