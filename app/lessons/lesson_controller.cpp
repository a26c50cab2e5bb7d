#include "app/lessons/lesson_controller.h"

#include <QPointer>

#include "app/lessons/guide.h"
#include "app/lessons/handout_run.h"
#include "app/lessons/library.h"
#include "app/lessons/script.h"
#include "app/lessons/slides.h"
#include "ui/common/format.h"
#include "ui/teach/lesson_panel.h"
#include "ui/teach/presenter.h"
#include "ui/teach/script_editor.h"
#include "ui/teach/spotlight.h"

namespace ks::app {

namespace {

constexpr const char* kFirstScript = R"(
title A new lesson

step The first step
load sample world
set steps 100
run
> The best tour of these {cities} cities is {length} long. Could any tour be half as long?
answer No. Tick **Lower bound**, and see.
note Only you see this.
figure tour of map
)";

}  // namespace

/// The widgets, and the guide that they show.
class LessonController::Tour {
 public:
  Tour(LessonController& controller, Stage& stage, QWidget* window)
      : actions(&controller),
        panel(new ui::LessonPanel(actions, window)),
        owner_(controller),
        stage_(stage),
        window_(window) {
    const auto steer = [this](QAction* action, void (Guide::*move)()) {
      connect(action, &QAction::triggered, &owner_, [this, move] {
        guard([this, move] {
          note_.clear();
          if (guide) attempt([&] { std::invoke(move, *guide); });
          uncovered_ = false;
          show();
        });
      });
    };
    steer(actions.next, &Guide::next);
    steer(actions.back, &Guide::back);
    steer(actions.first, &Guide::first);
    steer(actions.resume, &Guide::resume);
    connect(actions.present, &QAction::triggered, &owner_,
            [this] { presenter_.isNull() ? guard([this] { present(); }) : present(); });
    connect(actions.answer, &QAction::triggered, &owner_, [this] { reveal(revealed_ + 1); });
    connect(panel, &ui::LessonPanel::answerWanted, &owner_, [this](int number) { reveal(number); });
    connect(panel, &ui::LessonPanel::workbenchWanted, &owner_, [this] { uncover(); });
    connect(actions.edit, &QAction::triggered, &owner_, [this] { guard([this] { edit(); }); });
    connect(actions.add, &QAction::triggered, &owner_, [this] { addStep(); });
    connect(actions.save, &QAction::triggered, &owner_, &LessonController::saveWanted);
    connect(actions.close, &QAction::triggered, &owner_, [this] {
      flush();
      if (!guide || !guide->unsaved()) return setGuide(nullptr);
      panel->askToDiscard([this] { setGuide(nullptr); });
    });
    showActions();
  }

  Tour(const Tour&) = delete;
  Tour& operator=(const Tour&) = delete;
  ~Tour() {
    if (!editor_.isNull()) editor_->disconnect(&owner_);
    delete editor_;
    delete presenter_;
    delete spotlight_;
    delete panel;
  }

  void attempt(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      complain(error.what());
    }
  }

  std::unique_ptr<Guide> makeGuide(std::optional<Lesson> lesson) {
    return std::make_unique<Guide>(stage_, device, std::move(lesson));
  }

  void setGuide(std::unique_ptr<Guide> next) {
    if (!editor_.isNull()) {
      editor_->disconnect(&owner_);
      std::exchange(editor_, nullptr)->deleteLater();
    }
    guide = std::move(next);
    note_.clear();
    shownStep_ = -1;
    if (guide) {
      connect(guide.get(), &Guide::changed, &owner_, [this] { show(); });
      connect(guide.get(), &Guide::complained, &owner_, [this](const QString& why) { complain(why); });
    }
    show();
  }

  void uncover() {
    if (guide && guide->state() != Guide::State::Busy && !std::exchange(uncovered_, true)) show();
  }

  /// Takes in what has just been typed.
  void flush() {
    if (!editor_.isNull()) editor_->flush();
  }

  void edit() {
    if (!guide)
      setGuide(makeGuide(parseLesson(QString("%1 %2").arg(kLessonMark).arg(kLessonVersion) + kFirstScript,
                                     "The new lesson")));
    if (editor_.isNull()) {
      editor_ = new ui::ScriptEditor(actions, window_);
      connect(editor_, &ui::ScriptEditor::rested, &owner_,
              [this](const QString& script, int line) { preview(script, line); });
    }
    editor_->show();
    editor_->raise();
    show();
    const Lesson& typed = guide->typed();
    editor_->goToLine(typed.mistakes.empty() ? typed.steps[guide->step()].line : typed.mistakes.front().line);
  }

  ui::LessonActions actions;
  QPointer<ui::LessonPanel> panel;
  std::unique_ptr<Guide> guide;
  DeviceChoice device;
  int revision = 0;
  std::function<void(const std::function<void()>&)> guard = [](const auto& then) { then(); };

 private:
  void reveal(int answers) {
    revealed_ = answers;
    show();
  }

  void preview(const QString& script, int line) {
    if (script != QString(guide->typed().script).replace(QChar::Nbsp, ' ')) {
      ++revision;
      note_.clear();
      guide->rewrite(script);
    }
    const int step = guide->typed().stepAt(line);
    const bool there = step == guide->step() && guide->state() != Guide::State::Interrupted;
    if (there || !guide->typed().mistakes.empty() || !editor_->isVisible()) return;
    guard([this, step] {
      note_.clear();
      if (guide) attempt([&] { guide->jumpTo(step); });
    });
  }

  void showEditor(const ui::LessonPage& page) {
    const bool failed = guide->typed().mistakes.empty() && guide->state() == Guide::State::Failed;
    std::vector<ui::ScriptEditor::Mistake> mistakes;
    for (const Mistake& mistake : failed ? guide->failure() : guide->typed().mistakes)
      mistakes.push_back({mistake.line, ui::text(mistake.cause)});
    editor_->setScript(guide->typed().script);
    editor_->setMistakes(mistakes);
    editor_->setPage(page, subjects(), guide->state() == Guide::State::Busy);
  }

  void complain(const QString& why) {
    const bool editing = !editor_.isNull() && editor_->isVisible();
    if (editing && guide->state() == Guide::State::Failed) return;  // its list has the line
    if (!presenter_.isNull() || editing) {
      note_ = why;  // the window's banner is out of sight
      show();
    }
    Q_EMIT owner_.failed(why);
  }

  void addStep() {
    flush();
    attempt([this] {
      std::unique_ptr<Guide> fresh = guide ? nullptr : makeGuide({});
      (fresh ? fresh : guide)->addStep();
      ++revision;
      if (fresh) setGuide(std::move(fresh));
      note_ = QString("Added as step %1").arg(guide->steps());
      show();
    });
  }

  void present() {
    if (!presenter_.isNull()) return void(presenter_->close());
    if (!guide) return;
    presenter_ = new ui::Presenter(actions, window_);
    connect(presenter_, &ui::Presenter::left, &owner_,
            [this] { std::exchange(presenter_, nullptr)->deleteLater(); });
    presenter_->hasNotes = std::ranges::any_of(
        guide->lesson().steps, [](const LessonStep& step) { return step.has(cue::Say::Role::Note); });
    guide->resume();
    show();
    presenter_->showFullScreen();
    presenter_->activateWindow();
  }

  QString status() const {
    if (!note_.isEmpty()) return note_;
    if (guide->state() == Guide::State::Interrupted) return "Interrupted. Next starts it again.";
    if (guide->state() == Guide::State::Failed) return "This step failed.";
    return guide->state() == Guide::State::Busy ? "Running…" : "";
  }

  /// The window has a bar that says so, but the presenter hides the window.
  QString recordingMark() const {
    const Replay& replay = stage_.replay();
    const std::optional<RunLocation> location =
        replay.take() && !replay.source().isEmpty() ? replay.take()->location() : std::nullopt;
    return location ? " · a recording from " + ui::text(location->device.name) : QString();
  }

  std::vector<ui::Presenter::Subject> subjects() {
    return subjectsOf(stage_, guide->lesson().steps[guide->step()], guide->content());
  }

  void show() {
    if (guide && std::exchange(shownStep_, guide->step()) != guide->step()) {
      revealed_ = 0;
      uncovered_ = false;
    }
    showActions();
    if (!guide && !presenter_.isNull()) presenter_->close();
    panel->setVisible(guide != nullptr);
    std::vector<ui::Spotlight::Mark> marks;
    if (guide) {
      const Lesson& lesson = guide->lesson();
      ui::LessonPage page{lesson.title,
                          lesson.steps[guide->step()].heading,
                          guide->content().passages,
                          status(),
                          guide->step(),
                          guide->steps(),
                          {},
                          guide->content().notes,
                          revealed_,
                          lesson.steps[guide->step()].needsNoWorkbench() && !uncovered_};
      for (const StepContent::Mark& mark : guide->content().marks) {
        if (QWidget* target = inSight(stage_, mark.target)) marks.push_back({target, mark.label});
        if (!mark.label.isEmpty()) page.labels << mark.label;
      }
      panel->setPage(page);
      (page.status.isEmpty() ? page.title : page.status) += recordingMark();
      if (!presenter_.isNull()) presenter_->setPage(page, subjects(), guide->state() == Guide::State::Busy);
      if (!editor_.isNull() && editor_->isVisible()) showEditor(page);
    }
    if (spotlight_.isNull() && !marks.empty()) spotlight_ = new ui::Spotlight(window_, panel);
    if (!spotlight_.isNull()) spotlight_->setMarks(std::move(marks));
    Q_EMIT owner_.changed();
  }

  void showActions() const {
    const bool open = guide != nullptr;
    const bool resting = open && guide->state() == Guide::State::Resting;
    actions.next->setEnabled(open && (!resting || guide->step() + 1 < guide->steps()));
    for (QAction* action : {actions.back, actions.first}) action->setEnabled(open && guide->step() > 0);
    for (QAction* action : {actions.resume, actions.present, actions.save, actions.close})
      action->setEnabled(open);
    actions.answer->setEnabled(open &&
                               revealed_ < std::ranges::count(guide->content().passages,
                                                              ui::Passage::Kind::Answer, &ui::Passage::kind));
    actions.add->setEnabled(!open || guide->state() != Guide::State::Busy);
    panel->setUnsaved(open && guide->unsaved());
  }

  LessonController& owner_;
  Stage& stage_;
  QWidget* window_;
  QPointer<ui::Spotlight> spotlight_;
  QPointer<ui::Presenter> presenter_;
  QPointer<ui::ScriptEditor> editor_;
  QString note_;
  int shownStep_ = -1;
  int revealed_ = 0;
  bool uncovered_ = false;  ///< the user has put the step's page away
};

LessonController::LessonController(Stage& stage, QWidget* window)
    : QObject(window), tour_(std::make_unique<Tour>(*this, stage, window)) {}

LessonController::~LessonController() = default;

QWidget* LessonController::panel() const {
  return tour_->panel;
}

QList<QAction*> LessonController::actions() const {
  return tour_->actions.menu;
}

bool LessonController::open(const QString& nameOrPath) {
  bool opened = false;
  tour_->attempt([&] {
    Lesson lesson = readScript(nameOrPath);
    if (!lesson.mistakes.empty()) return Q_EMIT faulty(lesson);
    tour_->setGuide(tour_->makeGuide(std::move(lesson)));
    opened = true;
  });
  return opened;
}

void LessonController::edit(const Lesson& lesson) {
  tour_->setGuide(tour_->makeGuide(lesson));
  tour_->edit();
}

void LessonController::setArea(QWidget* area) {
  tour_->panel->setArea(area);
}

void LessonController::showWorkbench() {
  tour_->uncover();
}

DeviceChoice LessonController::device() const {
  return tour_->device;
}

void LessonController::saveForRunning(const QString& path) {
  tour_->flush();
  const Lesson& typed = tour_->guide->typed();
  if (!typed.mistakes.empty()) typed.fail(typed.mistakes);
  tour_->guide->saveCopy(path);
}

void LessonController::close() {
  tour_->setGuide(nullptr);
}

void LessonController::setGuard(std::function<void(const std::function<void()>&)> guard) {
  tour_->guard = std::move(guard);
}

void LessonController::setDevice(const DeviceChoice& device) {
  tour_->device = device;
  if (isOpen()) tour_->guide->setDevice(device);
}

bool LessonController::isOpen() const {
  return tour_->guide != nullptr;
}

int LessonController::step() const {
  return isOpen() ? tour_->guide->step() : 0;
}

bool LessonController::busy() const {
  return isOpen() && tour_->guide->state() == Guide::State::Busy;
}

bool LessonController::unsaved() const {
  tour_->flush();
  return isOpen() && tour_->guide->unsaved();
}

QStringList LessonController::files() const {
  return isOpen() ? inputsOf(tour_->guide->typed()) : QStringList();
}

void LessonController::save(const QString& path) {
  tour_->flush();
  if (isOpen()) tour_->attempt([&] { tour_->guide->save(path); });
}

int LessonController::revision() const {
  return tour_->revision;
}

void LessonController::saveCopy(const QString& path) {
  try {
    if (isOpen()) tour_->guide->saveCopy(path);
  } catch (const Error&) {
    // Ignored on purpose: nobody asked for this copy.
  }
}

void LessonController::markUnsaved() {
  if (isOpen()) tour_->guide->markUnsaved();
}

}  // namespace ks::app
