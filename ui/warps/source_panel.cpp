#include "ui/warps/source_panel.h"

#include <QComboBox>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"
#include "ui/profile/source_view.h"
#include "ui/warps/knob_panel.h"

namespace ks::ui {

SourcePanel::SourcePanel(std::span<const warps::Task> tasks, std::span<const warps::Starter> starters,
                         const WarpsActions& actions)
    : tasks_(tasks),
      starters_(starters),
      exercise_(makePicker("Exercise")),
      starter_(makePicker("Starter")),
      taskText_(makeLabel("", "small")),
      signature_(makeLabel("", "muted")),
      knobs_(new KnobPanel) {
  editor_->setObjectName("editor");
  editor_->setAccessibleName("Kernel source");
  describeView(
      editor_,
      "Ctrl+Enter shows the lanes at this line, Ctrl+/ comments it out, and Escape leaves the editor.");
  connect(editor_, &CodeEditor::sourceChanged, this, &SourcePanel::showKnobs);
  connect(knobs_, &KnobPanel::moved, this, [this](const QString& name, int value) {
    editor_->rewrite(text(
        warps::withKnob(editor_->source().toStdString(), name.toStdString(), value, ownExercise_.get())));
    Q_EMIT knobMoved();
  });
  connect(details_, &DetailPanel::diagnosticChosen, editor_, &KernelEditor::goToProblem);
  connect(details_, &DetailPanel::tabChanged, this, &SourcePanel::shareHeight);

  auto* body = new QWidget;
  auto* parts = new QVBoxLayout(body);
  parts->setContentsMargins(0, 0, 0, 0);
  parts->setSpacing(4);
  parts->addWidget(makeBrief());
  parts->addWidget(editor_, 1);
  parts->addWidget(knobs_);
  auto* card = new Card("Source", body);
  card->layout()->setContentsMargins(10, kGap, 4, 6);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(6);
  layout->addWidget(makeTools(actions));
  layout->addWidget(makeSplitter(Qt::Vertical, {{card, 4}, {details_, 1}}), 1);
  showPickers();
}

QWidget* SourcePanel::makeTools(const WarpsActions& actions) {
  for (const warps::Task& task : tasks_) exercise_->addItem(text(task.title));
  exercise_->setToolTip(tooltip("Opens the first starter of another exercise"));
  starter_->setToolTip(tooltip("The exercise's starters, from naive to tuned"));
  starter_->setPlaceholderText("Open a starter…");
  starter_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  starter_->setMinimumContentsLength(8);
  connect(exercise_, &QComboBox::activated, this, [this](int index) {
    if (index < std::ssize(tasks_) && tasks_[index] != task_)
      choose(std::ranges::find(starters_, tasks_[index].exercise, &warps::Starter::exercise)->name);
  });
  connect(starter_, &QComboBox::activated, this,
          [this] { choose(starter_->currentData().toString().toStdString()); });

  auto* tools = new QWidget;
  markChrome({tools});
  tools->setFixedHeight(kToolHeight);
  auto* row = new QHBoxLayout(tools);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(6);
  for (QComboBox* picker : {exercise_, starter_}) {
    picker->setProperty("role", "small");
    picker->setFixedHeight(kToolHeight - 2);
    row->addWidget(picker, picker == starter_ ? 1 : 0);
  }
  for (QAction* action : {actions.ownData, actions.newKernel, actions.save}) {
    QToolButton* button = makeSmallButton(action);
    button->setFixedHeight(kToolHeight - 2);
    row->addWidget(button);
    connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
  }
  return tools;
}

QWidget* SourcePanel::makeBrief() {
  brief_ = new QWidget;
  markChrome({brief_});
  taskText_->setObjectName("task");
  signature_->setObjectName("signature");
  signature_->setStyleSheet(
      QString("QLabel { font-family: '%1'; font-size: 10px; }").arg(codeFont(10).families().value(0)));
  auto* lines = new QVBoxLayout(brief_);
  lines->setContentsMargins(0, 0, 6, 2);
  lines->setSpacing(2);
  for (QLabel* label : {taskText_, signature_}) {
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    lines->addWidget(label);
  }
  return brief_;
}

/// The pickers go on showing what is open, since the user may yet choose to keep it.
void SourcePanel::choose(std::string_view starter) {
  const QString name = text(starter);
  showPickers();
  Q_EMIT starterChosen(name);
}

void SourcePanel::showKernel(const warps::Kernel& kernel, std::string_view exercise) {
  try {
    if (!exercise.empty()) task_ = warps::taskOf(kernel);
  } catch (const warps::Refusal&) {  // on purpose: a stored result may not fit its kernel
  }
  name_ = kernel.name;
  if (std::exchange(ownExercise_, kernel.exercise) != kernel.exercise) showKnobs();
  showPickers();
}

void SourcePanel::showKnobs() {
  knobs_->setKnobs(warps::knobsOf(editor_->source().toStdString(), ownExercise_.get()));
}

void SourcePanel::showPickers() {
  if (starter_->count() == 0 || starter_->property("exercise") != text(task_.exercise)) {
    starter_->setProperty("exercise", text(task_.exercise));
    starter_->clear();
    for (const warps::Starter& starter : starters_) {
      if (starter.exercise != task_.exercise) continue;
      starter_->addItem(text(starter.title), text(starter.name));
      starter_->setItemData(starter_->count() - 1, tooltip(text(starter.summary)), Qt::ToolTipRole);
    }
  }
  // A teacher's exercise comes after the built-in ones.
  const auto builtIn = static_cast<int>(tasks_.size());
  const auto place = static_cast<int>(std::ranges::find(tasks_, task_) - tasks_.begin());
  exercise_->removeItem(builtIn);
  if (place == builtIn) exercise_->addItem(text(task_.title));
  exercise_->setCurrentIndex(place);
  starter_->setEnabled(starter_->count() > 0);
  starter_->setCurrentIndex(starter_->findData(text(name_)));
  taskText_->setText(text(task_.text));
  signature_->setText(text(task_.signature).remove("__global__ void "));
}

void SourcePanel::setPtxWanted(bool wanted) {
  ptxWanted_ = wanted;
  if (wanted) details_->setTab(DetailPanel::Tab::Ptx);
  shareHeight();
}

void SourcePanel::resizeEvent(QResizeEvent* /*event*/) {
  shareHeight();
}

/// Where there is little, as under a lesson's text, the code has it all.
void SourcePanel::shareHeight() {
  constexpr int kRoomyHeight = 460;
  const bool low = height() < kRoomyHeight;
  brief_->setHidden(low);
  details_->setHidden(low && details_->tab() == DetailPanel::Tab::Ptx && !ptxWanted_);
}

}  // namespace ks::ui
