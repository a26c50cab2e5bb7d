#include "app/lvq/window/lvq_controller.h"

#include "gpu/lvq/methods.h"

namespace ks::app {
namespace {

using DatasetPointer = std::shared_ptr<const lvq::Dataset>;

/// The update's picture if it is of that kind, else null.
}  // namespace

LvqController::LvqController(Runner& runner) : Controller(infosOf(lvq::methods())), runner_(runner) {
  connect(&page_->pace(), &ui::PaceControl::changed, this, [this] {
    if (job_ == Job::Training) runner_.command(Pace{page_->pace().epochsPerSecond()});
  });
  connect(page_, &ui::LvqPage::viewChanged, this, [this] {
    showState();
    Q_EMIT changed();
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

bool LvqController::setView(std::string_view name) {
  const auto view = findView<ui::LvqView>(ui::kLvqViews, name);
  if (view) page_->setView(*view);
  return view.has_value();
}

void LvqController::setWatchingCommand(bool watching) {
  watchingCommand_ = watching;
  showState();
}

void LvqController::setGuided(bool guided) {
  if (std::exchange(guided_, guided) != guided) showState();
}

bool LvqController::busy() const {
  const bool working = job_ != Job::None && runner_.state() != Runner::State::Paused && !runner_.replaying();
  return working || ladderSoon_.isActive();
}

void LvqController::prepare(const Request& request) {
  const auto& run = std::get<TrainRequest>(request);
  page_->recipes().setRecipe(run.recipe);
  setUp(run.dataset, run.settings);
  showState();
}

void LvqController::showSettings(const Request& request) {
  const auto& run = std::get<TrainRequest>(request);
  page_->recipes().setRecipe(run.recipe);
  setMethod(run.settings.method);
  showValues(run.settings.values);
}

void LvqController::capture(BenchState& state) const {
  Controller::capture(state);
  if (hasInput()) return;
  state.model = page_->model();
  state.modelName = modelName_.toStdString();
}

void LvqController::restore(const BenchState& state) {
  if (state.model && !state.request) showModel(QString::fromStdString(state.modelName), state.model);
}

Request LvqController::requestWith(const Input& input, const Settings& settings) const {
  return TrainRequest{.dataset = std::get<DatasetPointer>(input),
                      .settings = settings,
                      .recipe = page_->recipes().recipe(),
                      .watched = true,
                      .pace = {page_->pace().paceAt(0)}};
}

bool LvqController::adopt(const Request& request) {
  if (const auto* training = std::get_if<TrainRequest>(&request)) {
    if (!training->pace.epochsPerSecond) page_->pace().setFullSpeed();
    page_->recipes().setRecipe(training->recipe);
    job_ = Job::Training;
    begin(training->dataset, training->settings);
    page_->beginRun(training->recipe, training->settings.values);
  } else if (const auto* ladder = std::get_if<LadderRequest>(&request)) {
    job_ = Job::Ladder;
    beginErrand(ladder->device);
    dropLadder();
    ladderAsked_ = true;
    if (page_->view() == ui::LvqView::Overview) page_->setView(ui::LvqView::Ladder);
  } else if (const auto* classifying = std::get_if<ClassifyRequest>(&request)) {
    job_ = Job::Classifying;
    beginErrand(classifying->settings.device);
  } else {
    return false;
  }
  showState();
  return true;
}

void LvqController::showModel(const QString& name, const ui::LvqPage::ModelPointer& model) {
  if (std::exchange(job_, Job::None) != Job::None) runner_.stop();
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
  page_->recipes().form().setValues(values);
}

void LvqController::showInput() {
  dropLadder();
  page_->setData(std::get<DatasetPointer>(input()));
}

void LvqController::clearRun() {
  note.clear();
}

void LvqController::showUpdate(const Update& update) {
  if (job_ == Job::Training) {
    const auto snapshot = pictureIn<lvq::Snapshot>(update);
    if (snapshot && ladderAsked_) dropLadder();
    page_->advanceRun(update.learningCurve, snapshot,
                      log().venue ? std::optional(log().venue->device) : std::nullopt);
  } else if (const auto ladder = pictureIn<lvq::Ladder>(update); ladder && job_ == Job::Ladder) {
    page_->ladder().setLadder(ladder.get());
  } else if (const auto answers = pictureIn<lvq::Classification>(update)) {
    showAnswers(answers);
  }
  showState();
}

void LvqController::showEnd() {
  if (std::exchange(job_, Job::None) == Job::Training) page_->endRun();
  if (!hasInput() && !onErrand()) dropInput();  // the run was of data that a model has replaced
  showState();
}

void LvqController::timeLadder() {
  if (!page_->model() || !page_->dataset()) return;
  page_->setView(ui::LvqView::Ladder);
  runner_.start(LadderRequest{page_->dataset(), page_->model(), device()});
}

bool LvqController::wantsLadder() const {
  return shown_ && !watchingCommand_ && !guided_ && page_->view() == ui::LvqView::Ladder && !ladderAsked_ &&
         !runner_.active() && page_->model() && page_->dataset();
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
  if (job_ == Job::Ladder) {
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

}  // namespace ks::app
