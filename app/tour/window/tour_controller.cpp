#include "app/tour/window/tour_controller.h"

#include <QJsonArray>

#include "app/tour/workbench.h"
#include "gpu/tour/lower_bound.h"
#include "gpu/tour/methods.h"

namespace ks::app {

static_assert(kFullWatch.chains >= ui::kChainsShown);

TourController::TourController(const ControllerContext& context)
    : Controller(tourWorkbench()), runner_(context.session.runner), files_(context, *this) {
  connect(&editor_, &TourEditor::refused, this, [this](const QString& why) { Q_EMIT failed(why); });
  connect(&editor_, &TourEditor::changed, &editor_, [this](bool whole) { goOn(whole, std::nullopt); });
  connect(&page_->map(), &ui::MapPanel::viewChanged, &editor_, [this] {
    hotForNow_ = false;
    if (running()) runner_.command(watch());
  });
  connect(&page_->curves(), &ui::RunCurves::heatHeld, &editor_, [this](double heat) { holdHeat(heat); });
  connect(&page_->curves(), &ui::RunCurves::heatReleased, &editor_, [this] {
    if (running()) runner_.command(HoldHeat{});
  });
}

MenuActions TourController::makeMenus() {
  const ui::MapPanel& map = page_->map();
  MenuActions menus{
      .history = {&map.undo(), &map.redo()}, .tools = map.tools().actions(), .views = map.views().actions()};
  menus.tools << &map.nameCity();
  menus.zooming = {&map.turn(), &map.mirror(), &map.stops()};
  files_.addActions(menus);
  return menus;
}

void TourController::readView(QJsonObject& view) const {
  const ui::MapPanel& map = page_->map();
  view["stops"] = map.stops().isChecked();
  if (!hasInput()) return;
  const ui::MapView::Framing framing = map.canvas().framing();
  view["map"] = QJsonArray{framing.zoom, framing.centre.x(), framing.centre.y()};
  view["turn"] = 90 * map.canvas().orientation().quarterTurns;
  view["mirror"] = map.canvas().orientation().mirrored;
}

void TourController::applyView(const QString& key, const QJsonValue& value) {
  ui::MapPanel& map = page_->map();
  if (key == "stops") return map.stops().setChecked(value.toBool());
  if (!hasInput()) throw UsageError("there is no map to zoom or turn");
  const ui::Orientation now = map.canvas().orientation();
  if (key == "mirror") return map.setOrientation({now.quarterTurns, value.toBool()});
  if (key == "turn") return map.setOrientation({(value.toInt() / 90 % 4 + 4) % 4, now.mirrored});
  const std::vector<double> numbers = numbersIn(key, value, 3, false);
  map.canvas().setFraming({numbers[0], {numbers[1], numbers[2]}});
}

bool TourController::resume() {
  if (hasInput()) goOn(true, std::nullopt);
  return hasInput();
}

void TourController::zoom(Zoom zoom) {
  ui::TourCanvas& canvas = page_->map().canvas();
  if (zoom == Zoom::Fit) return canvas.fit();
  zoom == Zoom::In ? canvas.zoomIn() : canvas.zoomOut();
}

bool TourController::adopt(const Request& request) {
  const auto* tour = request.as<TourRequest>();
  if (tour == nullptr) return false;
  const tour::MissingBound missing = tour::missingBound(*tour->problem, tour->settings.values);
  page_->excuseBound(missing.why, missing.certain);
  begin(tour->problem, tour->settings);
  return true;
}

void TourController::prepare(const Request& request) {
  const auto& run = *request.as<TourRequest>();
  if (!setUp(run.problem, run.settings)) return;
  page_->beginRun(nullptr);
  page_->endRun();
}

void TourController::showSettings(const Request& request) {
  const Settings settings = request.settings();
  setMethod(settings.method);
  showValues(settings.values);
}

void TourController::capture(BenchState& state) const {
  Controller::capture(state);
  state.attachments.set(editor_.reference());
  state.attachments.set(outline_);
}

void TourController::restore(const BenchState& state) {
  if (!state.request) return;
  removeBackdrop();
  addOverlays(state.attachments, editor_.problem());
}

void TourController::setRecording(bool recording) {
  if (std::exchange(recording_, recording) != recording && running()) runner_.command(watch());
}

tour::Watch TourController::watch() const {
  return recording_ ? kFullWatch : ui::kViews[static_cast<int>(page_->map().view())].watch;
}

Request TourController::requestWith(const Input& input, const Settings& settings) const {
  return TourRequest{
      .problem = input.as<tour::Problem>(), .settings = settings, .watched = true, .watch = watch()};
}

void TourController::goOn(bool whole, std::optional<double> heat) {
  const ProblemPointer problem = editor_.problem();
  fail({});
  TourRequest next =
      *requestAnyway(problem, [this](const Error& error) { fail(error.message()); }).as<TourRequest>();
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

void TourController::addOverlays(const Attachments& overlays, const ProblemPointer& of) {
  if (const auto outline = overlays.get<Outline>()) page_->map().canvas().setOutline(outline_ = outline);
  const auto rival = overlays.get<KnownTour>();
  if (!rival) return;
  if (editor_.problem() && editor_.problem()->cities == of->cities) editor_.setReference(rival, of);
  awaited_ = {rival, of};
}

void TourController::removeBackdrop() {
  page_->map().canvas().setOutline(outline_ = nullptr);
}

void TourController::showInput() {
  const auto problem = input().as<tour::Problem>();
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
  const auto picture = update.result.as<tour::Snapshot>();
  if (picture) editor_.setOrder({picture, &picture->order});
  page_->advanceRun(update.curve.as<tour::CurvePoint>(), picture);
}

void TourController::showEnd() {
  running_ = false;
  if (hotForNow_) page_->map().setView(ui::View::Best);
  page_->endRun();
}

std::unique_ptr<Controller> makeTourController(const ControllerContext& context) {
  return std::make_unique<TourController>(context);
}

}  // namespace ks::app
