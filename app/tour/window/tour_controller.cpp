#include "app/tour/window/tour_controller.h"

#include "gpu/tour/methods.h"

namespace ks::app {

static_assert(kFullWatch.chains >= ui::kChainsShown);

TourController::TourController(Runner& runner, std::function<void(const QString&)> complain)
    : Controller(infosOf(tour::methods())), runner_(runner), complain_(std::move(complain)) {
  QObject::connect(&editor_, &TourEditor::refused, &editor_, complain_);
  QObject::connect(&editor_, &TourEditor::changed, &editor_,
                   [this](bool whole) { goOn(whole, std::nullopt); });
  QObject::connect(&page_->map(), &ui::MapPanel::viewChanged, &editor_, [this] {
    hotForNow_ = false;
    if (running()) runner_.command(watch());
  });
  QObject::connect(&page_->curves(), &ui::RunCurves::heatHeld, &editor_,
                   [this](double heat) { holdHeat(heat); });
  QObject::connect(&page_->curves(), &ui::RunCurves::heatReleased, &editor_, [this] {
    if (running()) runner_.command(HoldHeat{});
  });
}

bool TourController::setView(std::string_view name) {
  const auto view = findView<ui::View>(ui::kViews, name);
  if (view) page_->map().setView(*view);
  return view.has_value();
}

void TourController::zoom(Zoom zoom) {
  ui::TourCanvas& canvas = page_->map().canvas();
  if (zoom == Zoom::Fit) return canvas.fit();
  zoom == Zoom::In ? canvas.zoomIn() : canvas.zoomOut();
}

bool TourController::adopt(const Request& request) {
  const auto* tour = std::get_if<TourRequest>(&request);
  if (tour != nullptr) begin(tour->problem, tour->settings);
  return tour != nullptr;
}

void TourController::prepare(const Request& request) {
  const auto& run = std::get<TourRequest>(request);
  if (!setUp(run.problem, run.settings)) return;
  page_->beginRun(nullptr);
  page_->endRun();
}

void TourController::showSettings(const Request& request) {
  const Settings& settings = std::get<TourRequest>(request).settings;
  setMethod(settings.method);
  showValues(settings.values);
}

void TourController::capture(BenchState& state) const {
  Controller::capture(state);
  state.reference = editor_.reference();
  state.outline = outline_;
}

void TourController::restore(const BenchState& state) {
  if (!state.request) return;
  removeBackdrop();
  addOverlays({state.reference, state.outline}, editor_.problem());
}

void TourController::setRecording(bool recording) {
  if (std::exchange(recording_, recording) != recording && running()) runner_.command(watch());
}

tour::Watch TourController::watch() const {
  return recording_ ? kFullWatch : ui::kViews[static_cast<int>(page_->map().view())].watch;
}

Request TourController::requestWith(const Input& input, const Settings& settings) const {
  return TourRequest{.problem = std::get<ProblemPointer>(input), .settings = settings, .watch = watch()};
}

void TourController::goOn(bool whole, std::optional<double> heat) {
  const ProblemPointer problem = editor_.problem();
  TourRequest next;
  try {
    next = std::get<TourRequest>(request(problem));
    complain_("");
  } catch (const UsageError& error) {  // a mistyped parameter must not cost the user an edit
    next = std::get<TourRequest>(requestWith(problem, {device(), std::string(method().name)}));
    complain_(error.what());
  }
  next.startOrder = editor_.order();
  next.heat = heat;
  if (whole && !next.startOrder.empty())
    start_ = std::make_shared<const tour::Snapshot>(
        tour::Snapshot{next.startOrder, problem->length(next.startOrder)});
  const bool paused = !heat && running_ && runner_.state() == Runner::State::Paused;
  goingOn_ = true;
  runner_.start(next, paused);
  goingOn_ = false;
}

void TourController::holdHeat(double heat) {
  if (!hasInput()) return;
  if (running()) {
    runner_.command(HoldHeat{heat});
    runner_.setPaused(false);
  } else {
    goOn(true, heat);
  }
  // The best tour would show nothing of the heat.
  page_->followRun();
  if (page_->map().view() != ui::View::Best) return;
  page_->map().setView(ui::View::Hot);
  hotForNow_ = true;
}

void TourController::markSaved(bool saved) {
  editor_.markSaved(saved);
  page_->setUnsaved(!saved);
}

void TourController::addOverlays(const Findings& findings, const ProblemPointer& of) {
  if (findings.outline) page_->map().canvas().setOutline(outline_ = findings.outline);
  if (!findings.tour) return;
  if (editor_.problem() && editor_.problem()->cities == of->cities) editor_.setReference(findings.tour, of);
  awaited_ = {findings.tour, of};
}

void TourController::removeBackdrop() {
  page_->map().canvas().setOutline(outline_ = nullptr);
}

void TourController::showInput() {
  const auto& problem = std::get<ProblemPointer>(input());
  page_->setProblem(problem, goingOn_);
  if (!goingOn_) editor_.open(problem);
  const auto [tour, of] = std::exchange(awaited_, {});
  if (of == problem) editor_.setReference(tour, of);
  editor_.showRivals();
  page_->setUnsaved(editor_.unsaved());
}

void TourController::showValues(const Values& values) {
  if (!goingOn_) page_->form().setValues(values);
}

void TourController::clearRun() {
  running_ = true;
  page_->beginRun(std::exchange(start_, nullptr));
}

void TourController::showUpdate(const Update& update) {
  const auto picture = pictureIn<tour::Snapshot>(update);
  if (picture) editor_.setOrder({picture, &picture->order});
  page_->advanceRun(update.curve, picture);
}

void TourController::showEnd() {
  running_ = false;
  if (hotForNow_) page_->map().setView(ui::View::Best);
  page_->endRun();
}

}  // namespace ks::app
