#include "app/lessons/guide.h"

#include "app/lessons/draft.h"
#include "app/lessons/script.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

Input inputShown(const Workspace& workspace) {
  return workspace.bench(workspace.shown).request.input();
}

/// How many steps have the same lines in both, with all that is before them.
int commonSteps(const Lesson& one, const Lesson& other) {
  const auto upTo = [](const Lesson& lesson, int step) {
    const int end = step + 1 < std::ssize(lesson.steps) ? lesson.steps[step + 1].line - 2 : -1;
    return lesson.script.section('\n', 0, end).trimmed();
  };
  int step = 0;
  while (step < std::min(std::ssize(one.steps), std::ssize(other.steps)) &&
         upTo(one, step) == upTo(other, step))
    ++step;
  return step;
}

}  // namespace

Guide::Guide(Stage& stage, const DeviceChoice& device, std::optional<Lesson> lesson)
    : stage_(stage), lessonRunner_(stage) {
  connect(&stage.session().runner, &Runner::updated, this, [this] { ++updates_; });
  connect(&lessonRunner_, &LessonRunner::progressed, this, &Guide::changed);
  connect(&lessonRunner_, &LessonRunner::done, this, [this] {
    keep(lessonRunner_.state(), lessonRunner_.content());
    if (goal_) jumpTo(*goal_);
  });
  connect(&lessonRunner_, &LessonRunner::interrupted, this, [this] { setState(State::Interrupted); });
  connect(&lessonRunner_, &LessonRunner::failed, this, [this](const QString& why) {
    setState(State::Failed);
    Q_EMIT complained(why);
  });
  connect(&lessonRunner_, &LessonRunner::warned, this,
          [this](const std::string& warning) { Q_EMIT complained(ui::text(warning)); });
  lessonRunner_.setDevice(device);
  if (!lesson) return;
  lesson_ = typed_ = std::make_shared<const Lesson>(*std::move(lesson));
  if (!typed_->mistakes.empty()) {
    const QString standIn =
        "%1 %2\ntitle A lesson\nstep Mistakes\n> The lesson begins when its script has none.";
    lesson_ = std::make_shared<const Lesson>(
        parseLesson(standIn.arg(kLessonMark).arg(kLessonVersion), typed_->path));
  }
  goTo(0);
}

Guide::~Guide() {
  lessonRunner_.leave();
}

void Guide::next() {
  if (state_ == State::Busy) return lessonRunner_.hurry();
  if (state_ != State::Resting) return goTo(step_);
  if (step_ + 1 < steps()) goTo(step_ + 1);
}

void Guide::back() {
  if (step_ > 0) goTo(step_ - 1);
}

void Guide::first() {
  if (step_ > 0) goTo(0);
}

void Guide::resume() {
  if (state_ != State::Busy) goTo(step_);
}

void Guide::rewrite(const QString& script) {
  if (script == typed_->script) return;
  typed_ = std::make_shared<const Lesson>(examineLesson(script, typed_->path));
  unsaved_ = true;
  if (typed_->mistakes.empty()) {
    const int kept = std::min(commonSteps(*lesson_, *typed_), static_cast<int>(scenes_.size()));
    lesson_ = typed_;
    scenes_.resize(kept);
    if (step_ >= kept) {
      lessonRunner_.leave();
      step_ = std::min(kept, steps() - 1);
      state_ = State::Interrupted;
    }
  }
  Q_EMIT changed();
}

void Guide::jumpTo(int step) {
  step = std::min(step, steps() - 1);
  const int next = std::min(step, static_cast<int>(scenes_.size()));
  if (next != step_ || state_ == State::Interrupted) goTo(next);
  goal_ = state_ == State::Busy ? std::optional(step) : std::nullopt;
  if (goal_) lessonRunner_.hurry();
}

void Guide::goTo(int step) {
  goal_.reset();
  const bool visited = step < std::ssize(scenes_);
  lessonRunner_.leave();
  if (visited || step > 0) bringBack(visited ? step : step - 1);
  step_ = step;
  if (!visited) lessonRunner_.perform(lesson_, step, step > 0 ? scenes_[step - 1].state : LessonState());
  setState(visited ? State::Resting : State::Busy);
}

/// If the user has only looked around, the step's run is still there, and a paused one can go on.
void Guide::bringBack(int step) {
  const Scene& scene = scenes_[step];
  if (state_ == State::Resting && step == step_ && bookmark() == rested_ &&
      inputShown(stage_.capture()) == inputShown(scene.workspace)) {
    const QJsonObject view = stage_.view();
    QJsonObject changes;
    for (const QString& key : scene.view.keys()) {
      if (view[key] != scene.view[key]) changes[key] = scene.view[key];
    }
    try {
      return stage_.setView(changes);
    } catch (const UsageError&) {
      // Ignored on purpose: restoring everything is more lenient.
    }
  }
  stage_.restore(scene.workspace);
}

void Guide::keep(LessonState state, StepContent content) {
  Workspace workspace = stage_.capture();
  workspace.layout.remove("theme");
  step_ = static_cast<int>(scenes_.size());
  scenes_.push_back({std::move(workspace), stage_.view(), std::move(state), std::move(content)});
  setState(State::Resting);
}

void Guide::setState(State state) {
  state_ = state;
  rested_ = bookmark();
  Q_EMIT changed();
}

Guide::Bookmark Guide::bookmark() const {
  const Runner& runner = stage_.session().runner;
  return {runner.id(), runner.state(), stage_.replay().seconds(), updates_};
}

void Guide::addStep() {
  if (typed_ && !typed_->mistakes.empty()) typed_->fail(typed_->mistakes);
  const bool follows = !lesson_ || (state_ == State::Resting && step_ + 1 == steps());
  Draft draft = withViewAsStep(lesson_.get(), stage_, spare_.path());
  lesson_ = typed_ = std::make_shared<const Lesson>(std::move(draft.lesson));
  unsaved_ = true;
  if (follows) return keep({draft.results}, {{{ui::Passage::Kind::Text, draft.markdown}}});
  Q_EMIT changed();
}

void Guide::markUnsaved() {
  unsaved_ = true;
  Q_EMIT changed();
}

void Guide::saveCopy(const QString& path) const {
  saveLesson(*typed_, path, spare_.path());
}

void Guide::save(const QString& path) {
  typed_ = std::make_shared<const Lesson>(saveLesson(*typed_, path, spare_.path()));
  if (typed_->mistakes.empty()) lesson_ = typed_;
  unsaved_ = false;
  Q_EMIT changed();
}

}  // namespace ks::app
