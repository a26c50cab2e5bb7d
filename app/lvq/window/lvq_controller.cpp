#include "app/lvq/window/lvq_controller.h"

#include "app/lvq/opened_model.h"
#include "app/lvq/workbench.h"
#include "gpu/lvq/methods.h"
#include "ui/common/format.h"

namespace ks::app {

LvqController::LvqController(const ControllerContext& context)
    : Controller(lvqWorkbench()), runner_(context.session.runner), files_(context, *this) {
  connect(&page_->recipes(), &ui::RecipePanel::chosen, this, &LvqController::settingsChosen);
  connect(&page_->pace(), &ui::PaceControl::changed, this, [this] {
    if (task_ == Task::Training) runner_.command(Pace{page_->pace().epochsPerSecond()});
  });
  connect(page_, &ui::LvqPage::viewChanged, this, [this] {
    showState();
    Q_EMIT changed();
    Q_EMIT viewChanged();
  });
  connect(page_->controls().timeLadder, &QAction::triggered, this, &LvqController::timeLadder);
  connect(&runner_, &Runner::stateChanged, this, &LvqController::showState);
  ladderSoon_.setSingleShot(true);
  ladderSoon_.callOnTimeout(this, [this] {
    if (wantsLadder()) timeLadder();
  });
  showState();
}

void LvqController::setShown(bool shown) {
  shown_ = shown;
  showState();
}

MenuActions LvqController::makeMenus() {
  const ui::LvqActions& own = page_->controls();
  return {.opening = {own.openFolder, own.openModel},
          .reading = {own.chooseTest},
          .saving = {own.saveModel, own.classify},
          .running = {own.timeLadder},
          .views = own.views->actions()};
}

void LvqController::setGuided(bool guided) {
  if (std::exchange(guided_, guided) != guided) showState();
}

bool LvqController::busy() const {
  const bool working =
      task_ != Task::None && runner_.state() != Runner::State::Paused && !runner_.replaying();
  return working || ladderSoon_.isActive();
}

void LvqController::prepare(const Request& request) {
  const auto& run = *request.as<TrainRequest>();
  setUp(run.dataset, run.settings);
  showState();
}

void LvqController::showSettings(const Request& request) {
  const auto& run = *request.as<TrainRequest>();
  setMethod(run.settings.method);
  showValues(run.settings.values);
}

void LvqController::capture(BenchState& state) const {
  Controller::capture(state);
  if (!hasInput() && page_->model())
    state.attachments.set(share(OpenedModel{modelName_.toStdString(), page_->model()}));
}

void LvqController::restore(const BenchState& state) {
  if (const auto opened = state.attachments.get<OpenedModel>(); opened && !state.request)
    showModel(ui::text(opened->name), opened->model);
}

std::optional<QString> LvqController::standIn(const BenchState& state) const {
  const auto opened = state.attachments.get<OpenedModel>();
  return opened ? std::optional(ui::text(opened->name)) : std::nullopt;
}

Request LvqController::requestWith(const Input& input, const Settings& settings) const {
  return TrainRequest{.dataset = input.as<lvq::Dataset>(),
                      .settings = settings,

                      .watched = true,
                      .pace = {page_->pace().paceAt(0)}};
}

bool LvqController::adopt(const Request& request) {
  if (const auto* training = request.as<TrainRequest>()) {
    if (!training->pace.epochsPerSecond) page_->pace().setFullSpeed();
    task_ = Task::Training;
    begin(training->dataset, training->settings);
    page_->beginRun(training->settings.values);
  } else if (const auto* ladder = request.as<LadderRequest>()) {
    task_ = Task::Ladder;
    beginErrand(ladder->device);
    dropLadder();
    ladderAsked_ = true;
    if (page_->view() == ui::LvqView::Overview) page_->setView(ui::LvqView::Ladder);
  } else if (const auto* classifying = request.as<ClassifyRequest>()) {
    task_ = Task::Classifying;
    beginErrand(classifying->settings.device);
  } else {
    return false;
  }
  showState();
  return true;
}

void LvqController::showModel(const QString& name, const ui::LvqPage::ModelPointer& model) {
  if (std::exchange(task_, Task::None) != Task::None) runner_.stop();
  modelName_ = name;
  dropInput();
  dropLadder();
  page_->setModel(name, model, nullptr);
  showState();
}

void LvqController::showAnswers(const ui::LvqPage::AnswersPointer& answers) {
  if (hasInput() || answers->model != page_->model()) return;
  dropLadder();
  page_->setModel(modelName_, answers->model, answers);
  showState();
}

void LvqController::showValues(const Values& values) {
  page_->recipes().setValues(values);
}

void LvqController::showInput() {
  dropLadder();
  page_->setData(input().as<lvq::Dataset>());
}

void LvqController::clearRun() {
  note.clear();
}

void LvqController::showUpdate(const Update& update) {
  if (task_ == Task::Training) {
    const auto snapshot = update.result.as<lvq::Snapshot>();
    if (snapshot && ladderAsked_) dropLadder();
    page_->advanceRun(update.curve.as<lvq::CurvePoint>(), snapshot,
                      log().location ? std::optional(log().location->device) : std::nullopt);
  } else if (const auto ladder = update.result.as<lvq::Ladder>(); ladder && task_ == Task::Ladder) {
    page_->ladder().setLadder(ladder.get());
  } else if (const auto answers = update.result.as<lvq::Classification>()) {
    showAnswers(answers);
  }
  showState();
}

void LvqController::showEnd() {
  if (std::exchange(task_, Task::None) == Task::Training) page_->endRun();
  if (!hasInput() && !onErrand()) dropInput();  // the run was of data that a model has replaced
  showState();
}

void LvqController::timeLadder() {
  if (!page_->model() || !page_->dataset()) return;
  page_->setView(ui::LvqView::Ladder);
  runner_.start(LadderRequest{page_->dataset(), page_->model(), device()});
}

bool LvqController::wantsLadder() const {
  return shown_ && !guided_ && page_->view() == ui::LvqView::Ladder && !ladderAsked_ && !runner_.active() &&
         page_->model() && page_->dataset();
}

void LvqController::dropLadder() {
  ladderAsked_ = false;
  page_->ladder().setLadder(nullptr);
}

void LvqController::showState() {
  const ui::LvqActions& actions = page_->controls();
  for (QAction* action : {actions.saveModel, actions.classify}) action->setEnabled(page_->model() != nullptr);
  actions.timeLadder->setEnabled(page_->model() && page_->dataset());

  const bool cutShort = ladderAsked_ && latest().outcome && latest().outcome->kind != Outcome::Kind::Done;
  QString status;
  if (task_ == Task::Ladder) {
    status = "Timing the rungs, the slowest first…";
  } else if (cutShort && onErrand()) {
    status = "The timing did not finish.";
  } else if (!ladderAsked_) {
    status = page_->model() || runner_.active()
                 ? "The rungs are timed when the run ends, so that nothing disturbs them."
                 : "The rungs are timed with a model. Train one first.";
  }
  page_->ladder().setStatus(status);
  if (wantsLadder()) ladderSoon_.start(0);
}

std::unique_ptr<Controller> makeLvqController(const ControllerContext& context) {
  return std::make_unique<LvqController>(context);
}

}  // namespace ks::app
