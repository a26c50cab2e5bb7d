#include "app/lessons/lesson_controller.h"

#include <QPointer>

#include "app/lessons/guide.h"
#include "app/lessons/handout_run.h"
#include "app/lessons/library.h"
#include "ui/common/format.h"
#include "ui/teach/lesson_panel.h"
#include "ui/teach/presenter.h"
#include "ui/teach/spotlight.h"

namespace ks::app {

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
        });
      });
    };
    steer(actions.next, &Guide::next);
    steer(actions.back, &Guide::back);
    steer(actions.first, &Guide::first);
    steer(actions.resume, &Guide::resume);
    connect(actions.present, &QAction::triggered, &owner_,
            [this] { presenter_.isNull() ? guard([this] { present(); }) : present(); });
    connect(actions.add, &QAction::triggered, &owner_, [this] { addStep(); });
    connect(actions.save, &QAction::triggered, &owner_, &LessonController::saveWanted);
    connect(actions.close, &QAction::triggered, &owner_, [this] {
      if (!guide || !guide->unsaved()) return setGuide(nullptr);
      panel->askToDiscard([this] { setGuide(nullptr); });
    });
    showActions();
  }

  Tour(const Tour&) = delete;
  Tour& operator=(const Tour&) = delete;
  ~Tour() {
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
    guide = std::move(next);
    note_.clear();
    if (guide) {
      connect(guide.get(), &Guide::changed, &owner_, [this] { show(); });
      connect(guide.get(), &Guide::complained, &owner_, [this](const QString& why) { complain(why); });
    }
    show();
  }

  ui::LessonActions actions;
  QPointer<ui::LessonPanel> panel;
  std::unique_ptr<Guide> guide;
  DeviceChoice device;
  int revision = 0;
  std::function<void(const std::function<void()>&)> guard = [](const auto& then) { then(); };

 private:
  void complain(const QString& why) {
    if (!presenter_.isNull()) {
      note_ = why;  // the window's banner is out of sight
      show();
    }
    Q_EMIT owner_.failed(why);
  }

  void addStep() {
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

  QWidget* inSight(const QString& name) {
    try {
      return &stage_.find(name);
    } catch (const UsageError&) {
      return nullptr;
    }
  }

  /// The panel of the step's last figure and one that it points at, as far as they are in sight yet.
  std::vector<ui::Presenter::Subject> subjects() {
    const std::vector<Cue>& cues = guide->lesson().steps[guide->step()].cues;
    const auto says = [](const Cue& each) { return std::holds_alternative<cue::Say>(each.what); };
    if (std::ranges::all_of(cues, says) && guide->content().markdown.contains("```"))
      return {};  // the code is the picture

    const std::vector<Panel> panels = stage_.panels();
    const auto known = [&panels](const QString& name) {
      return std::ranges::count(panels, name, &Panel::name) > 0;
    };
    QString figured;
    QString pointed;
    for (const Cue& cue : cues) {
      if (const auto* figure = std::get_if<cue::Figure>(&cue.what))
        figured = figure->panel.isEmpty() ? defaultPanel(stage_) : figure->panel;
      if (const auto* point = std::get_if<cue::Point>(&cue.what); point != nullptr && known(point->target))
        pointed = point->target;
    }
    QStringList names{figured, pointed};
    names.removeIf([&](const QString& name) { return name == "window" || inSight(name) == nullptr; });
    names.removeDuplicates();
    if (names.size() == 2 && inSight(names[0])->isAncestorOf(inSight(names[1]))) names.removeLast();
    if (names.isEmpty()) names << defaultPanel(stage_);
    std::vector<ui::Presenter::Subject> all;
    for (const QString& name : names) {
      QWidget* widget = inSight(name);
      if (widget == nullptr) continue;
      all.push_back({widget, name == "page" || name == "lab"});
      for (const StepContent::Mark& mark : guide->content().marks) {
        QWidget* target = inSight(mark.target);
        if (target != widget && widget->isAncestorOf(target)) all.back().marked.emplace_back(target);
      }
    }
    return all;
  }

  void show() {
    showActions();
    if (!guide && !presenter_.isNull()) presenter_->close();
    panel->setVisible(guide != nullptr);
    std::vector<ui::Spotlight::Mark> marks;
    if (guide) {
      const Lesson& lesson = guide->lesson();
      ui::LessonPage page{lesson.title,
                          lesson.steps[guide->step()].heading,
                          guide->content().markdown,
                          status(),
                          guide->step(),
                          guide->steps()};
      for (const StepContent::Mark& mark : guide->content().marks) {
        if (QWidget* target = inSight(mark.target)) marks.push_back({target, mark.label});
        if (!mark.label.isEmpty()) page.labels << mark.label;
      }
      panel->setPage(page);
      (page.status.isEmpty() ? page.title : page.status) += recordingMark();
      if (!presenter_.isNull()) presenter_->setPage(page, subjects(), guide->state() == Guide::State::Busy);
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
    actions.add->setEnabled(!open || guide->state() != Guide::State::Busy);
    panel->setUnsaved(open && guide->unsaved());
  }

  LessonController& owner_;
  Stage& stage_;
  QWidget* window_;
  QPointer<ui::Spotlight> spotlight_;
  QPointer<ui::Presenter> presenter_;
  QString note_;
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

void LessonController::open(const QString& nameOrPath) {
  tour_->attempt([&] { tour_->setGuide(tour_->makeGuide(readLesson(nameOrPath))); });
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
  return isOpen() && tour_->guide->unsaved();
}

QStringList LessonController::files() const {
  return isOpen() ? inputsOf(tour_->guide->lesson()) : QStringList();
}

void LessonController::save(const QString& path) {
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
