#include "ui/teach/lesson_panel.h"

#include <QEvent>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"
#include "ui/teach/passage_view.h"

namespace ks::ui {

// clang-format off
LessonActions::LessonActions(QObject* owner)
    : next(makeAction(owner, "nextStep", "&Next Step", {"Alt+Right"}, "Next", "Go on to the next step, or hurry the one that is running")),
      back(makeAction(owner, "previousStep", "&Previous Step", {"Alt+Left"}, "Back", "Show the step before, as it ended")),
      first(makeAction(owner, "firstStep", "&First Step", {}, "First", "Show the first step, as it ended")),
      resume(makeAction(owner, "returnToLesson", "&Return to the Lesson", {"Alt+Home"}, "Return", "Bring this step back, after you have explored")),
      answer(makeAction(owner, "showAnswer", "Show the Ans&wer", {"Alt+Down"}, "Answer", "Show this step's next hidden answer")),
      present(makeAction(owner, "present", "Pr&esent", Qt::Key_F11, "Present", "Full screen, with large type; it works with a clicker")),
      edit(makeAction(owner, "editLesson", "E&dit the Script…", {"Ctrl+Shift+E"}, "Edit", "Edit this lesson beside a preview, or begin one")),
      add(makeAction(owner, "addStep", "&Add This View as a Step", {"Ctrl+Shift+A"}, "Add step", "Make the input, the settings, the run and the view a new last step")),
      save(makeAction(owner, "saveLesson", "&Save Lesson…", {}, "Save", "Write the lesson's script")),
      close(makeAction(owner, "closeLesson", "&Close Lesson", {}, "Close", "Leave the lesson; what is on screen stays")) {
  // clang-format on
  const auto separator = [owner] {
    auto* action = new QAction(owner);
    action->setSeparator(true);
    return action;
  };
  menu = {next, back, first, resume, answer, present, separator(), edit, add, save, separator(), close};
}

LessonPanel::LessonPanel(const LessonActions& actions, QWidget* parent)
    : QFrame(parent),
      save_(actions.save),
      title_(new ElidedLabel("muted")),
      heading_(makeLabel("", "heading")),
      place_(new ElidedLabel("muted")),
      progress_(new QProgressBar),
      text_(new PassageView("lessonText")),
      uncover_(new QPushButton("Show the workbench")),
      saveButton_(makeSmallButton(actions.save)) {
  setObjectName("card");
  setAccessibleName("Lesson");
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  title_->setObjectName("lessonTitle");
  heading_->setObjectName("lessonHeading");
  heading_->setStyleSheet("font-size: 15px;");
  heading_->setWordWrap(true);
  heading_->setAlignment(Qt::AlignTop);
  heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  place_->setObjectName("lessonPlace");
  progress_->setTextVisible(false);
  progress_->setFixedHeight(6);
  progress_->setAccessibleName("Progress through the lesson");
  uncover_->setObjectName("showWorkbench");
  uncover_->setToolTip(tooltip("Put this page away, to try things. Return brings it back."));
  uncover_->hide();
  connect(uncover_, &QPushButton::clicked, this, &LessonPanel::workbenchWanted);
  connect(text_, &PassageView::answerWanted, this, &LessonPanel::answerWanted);

  auto* where = new QWidget;
  where->setFixedWidth(236);
  auto* column = new QVBoxLayout(where);
  column->setContentsMargins(0, 0, 0, 2);
  column->setSpacing(3);
  column->addWidget(title_);
  column->addWidget(heading_, 1);
  column->addWidget(place_);
  column->addWidget(progress_);

  auto* buttons = new QGridLayout;
  buttons->setSpacing(4);
  int place = 0;
  for (QAction* action :
       {actions.back, actions.next, actions.resume, actions.present, actions.add, actions.close}) {
    QToolButton* button = makeSmallButton(action);
    button->setFixedSize(76, place < 2 ? 30 : 24);
    button->setAccessibleName(action->text().remove('&'));
    if (action == actions.next) button->setProperty("role", "primary");
    buttons->addWidget(button, place / 2, place % 2);
    ++place;
  }
  saveButton_->setFixedSize(156, 24);
  buttons->addWidget(saveButton_, 3, 0, 1, 2);
  buttons->setRowStretch(4, 1);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 7, kGap, 5);
  layout->setSpacing(2 * kGap);
  layout->addWidget(where);
  layout->addWidget(text_, 1);
  layout->addWidget(uncover_, 1, Qt::AlignCenter);
  layout->addLayout(buttons);
  hide();
}

/// On a short screen it gives way to the workbench, and its text scrolls.
QSize LessonPanel::sizeHint() const {
  return {QFrame::sizeHint().width(), 132};
}

void LessonPanel::setArea(QWidget* area) {
  sheet_ = new PassageView("lessonSheet");
  sheet_->setParent(area->parentWidget());
  sheet_->hide();
  connect(sheet_, &PassageView::answerWanted, this, &LessonPanel::answerWanted);
  area->installEventFilter(this);
}

bool LessonPanel::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::Move)
    sheet_->setGeometry(static_cast<QWidget*>(watched)->geometry());
  return false;
}

void LessonPanel::hideEvent(QHideEvent* /*event*/) {
  if (isHidden() && sheet_ != nullptr) sheet_->hide();  // newer Qt also sends this from the constructor
}

void LessonPanel::setPage(const LessonPage& page) {
  title_->setContent(page.title);
  heading_->setText(page.heading);
  heading_->setToolTip(tooltip(page.heading));
  const QString place = QString("%1 of %2").arg(page.step + 1).arg(page.steps);
  place_->setContent(page.status.isEmpty() ? "Step " + place : place + " · " + page.status);
  progress_->setRange(0, page.steps);
  progress_->setValue(page.step + 1);
  text_->setPage(page, false);
  text_->setHidden(page.fillsPage);
  uncover_->setVisible(page.fillsPage);
  sheet_->setVisible(page.fillsPage);
  if (!page.fillsPage) return;
  sheet_->setPage(page, true);
  sheet_->raise();
}

void LessonPanel::setUnsaved(bool unsaved) {
  saveButton_->setVisible(unsaved);
}

void LessonPanel::askToDiscard(const std::function<void()>& discard) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, "Unsaved Lesson",
                              "Your changes to the lesson have not been saved.",
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window());
  box->button(QMessageBox::Discard)->setText("Discard");
  box->setAttribute(Qt::WA_DeleteOnClose);
  connect(box, &QDialog::finished, this, [this, discard](int answer) {
    if (answer == QMessageBox::Save) save_->trigger();
    if (answer == QMessageBox::Discard) discard();
  });
  box->open();
}

}  // namespace ks::ui
