#include "app/shell/window_stage.h"

#include <QAction>
#include <QJsonArray>

#include "app/io/output_kind.h"
#include "app/shell/captions.h"
#include "app/shell/figure_cargo.h"
#include "app/shell/panels.h"
#include "app/shell/repeatable.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/common/throttle.h"

namespace ks::app {
namespace {

void recallReading(Controller& controller, const Origins& origins) {
  const Origin* origin = originOf(origins, controller.input());
  if (origin != nullptr && controller.reading.line.isEmpty())
    controller.reading = {ui::text(origin->understood),
                          origin->isTable ? std::optional(origin->source) : std::nullopt};
}

}  // namespace

void WindowStage::prepare(const Request& request) {
  const Input input = request.input();
  const Workbench* bench = workbenchOf(input);
  Controller& controller = views_.controllers[bench];
  if (!controller.shows(input)) {
    runs_.abandon();
    recorder().forget(bench, true);
    views_.lab.forgetRun(bench);
  }
  controller.prepare(request);
  recallReading(controller, recorder_.origins());
  runs_.show(bench);
}

void WindowStage::forget(const Workbench* workbench) {
  runs_.abandon();
  recorder().forget(workbench, false);
  views_.lab.forget(workbench);
  views_.controllers[workbench].forget();
}

BenchState WindowStage::captureBench(const Workbench* workbench) const {
  const Controller& controller = views_.controllers[workbench];
  BenchState state{.view = views_.read(workbench, workbench == runs_.workbench())};
  state.view["splitters"] = readSplitters(*controller.page());
  controller.capture(state);

  QJsonArray order;
  QJsonObject sources;
  for (const Slot slot : recorder_.slotsInOrder(workbench)) {
    const RunRecordPointer take = recorder_.take(workbench, slot);
    const bool ofPage = slot == Slot::Run || slot == Slot::Ladder;
    if (!take || (ofPage && !controller.shows(take->request.input()))) continue;
    state[slot] = take;
    order.append(nameOf(slot));
    const QString source = recorder_.sourceOf(workbench, slot).value_or("");
    if (!source.isEmpty()) sources[nameOf(slot)] = source;
  }
  if (state[Slot::Run] && state[Slot::Pinned] && recorder_.runIsPinned(workbench))
    state[Slot::Pinned] = state[Slot::Run];
  state.view["order"] = order;
  state.view["recordings"] = sources;
  return state;
}

Workspace WindowStage::capture() const {
  Workspace workspace{.shown = runs_.workbench(), .layout = layout()};
  const Origins known = recorder_.origins();
  const auto keepOrigin = [&](const Request& request) {
    const Input input = request.input();
    if (const Origin* origin = originOf(known, input);
        origin != nullptr && originOf(workspace.origins, input) == nullptr)
      workspace.origins.push_back(*origin);
  };
  for (const Workbench* workbench : workbenches()) {
    const BenchState& state = workspace.bench(workbench) = captureBench(workbench);
    if (state.request) keepOrigin(state.request);
    for (const RunRecordPointer& take : state.takes) {
      if (take) keepOrigin(take->request);
    }
  }
  return workspace;
}

void WindowStage::showResult(const RunRecordPointer& take, const QString& source) {
  replay().open(take, source);
  replay().seek(std::nullopt);
}

void WindowStage::restoreBench(const Workbench* workbench, const BenchState& state) {
  Controller& controller = views_.controllers[workbench];
  const bool filled = state.request || controller.standIn(state) || state[Slot::Race] || state[Slot::Sweep];
  if (filled) forget(workbench);
  if (state.settings) controller.showSettings(state.settings);
  if (state.request) controller.prepare(state.request);

  // Oldest first, since the lab's timeline is that of the last. The run replaces the pinned one on the page.
  const QJsonArray order = state.view["order"].toArray();
  const auto age = [&order](Slot slot) {
    if (slot == Slot::Pinned) return -1;
    return static_cast<int>(order.toVariantList().indexOf(QString(nameOf(slot))) + 1);
  };
  std::array all{Slot::Pinned, Slot::Run, Slot::Ladder, Slot::Race, Slot::Sweep};
  std::ranges::stable_sort(all, {}, age);
  for (const Slot slot : all) {
    const RunRecordPointer& take = state[slot];
    if (!take || take->moments.empty() || (slot == Slot::Run && take == state[Slot::Pinned])) continue;
    showResult(take, state.view["recordings"][nameOf(slot)].toString());
    if (slot == Slot::Pinned) pin();
  }
  if (state.request) controller.prepare(state.request);
  controller.restore(state);
  recallReading(controller, recorder_.origins());
  if (filled) runs_.show(workbench);
  views_.apply(workbench, state.view, true);
  applySplitters(*controller.page(), state.view["splitters"].toArray());
}

void WindowStage::restore(const Workspace& workspace) {
  runs_.abandon();
  recorder().noteOrigins(workspace.origins);
  views_.apply(workspace.shown, {{"lab", "closed"}}, true);
  for (const Workbench* other : workbenches()) {
    if (other != workspace.shown) restoreBench(other, workspace.bench(other));
  }
  runs_.abandon();
  views_.apply(workspace.shown, {{"lab", "closed"}}, true);
  const BenchState& state = workspace.bench(workspace.shown);
  restoreBench(workspace.shown, state);
  if (state.request) runs_.setDevice(usableDevice(state.request.settings().device, devices()));
  runs_.show(workspace.shown);
  setLayout(workspace.layout);

  RunRecordPointer recipe = state[Slot::Run];
  for (const RunRecordPointer& contest : {state[Slot::Race], state[Slot::Sweep]}) {
    if (contest && contest->moments.empty()) recipe = contest;
  }
  if (!recipe || !recipe->moments.empty()) return;
  Runner& runner = session().runner;
  Request again = recipe->request;
  again.setDevice(usableDevice(again.settings().device, devices()));
  runner.start(again, true);
  if (recipe->again) runner.command(*recipe->again);
  runner.setPaused(false);
  // The gains need the run's bands, and a sweep's pickers its results.
  const auto showAgain = [this, id = runner.id(), shown = workspace.shown,
                          view = state.view](const Outcome& outcome) {
    if (outcome.id == id && outcome.kind == Outcome::Kind::Done) views_.apply(shown, view, true);
  };
  if (runs_.shown().viewNeedsResult() || recipe != state[Slot::Run])
    QObject::connect(&runner, &Runner::finished, &window_, showAgain, Qt::SingleShotConnection);
}

QJsonObject WindowStage::layout() const {
  QJsonObject layout{{"theme", ui::theme().dark ? "dark" : "light"}};
  if (const std::optional<double> share = area_.labShare()) layout["lab_share"] = *share;
  return layout;
}

void WindowStage::setLayout(const QJsonObject& layout) {
  auto* dark = window_.findChild<QAction*>("darkTheme");
  if (layout["theme"] == (dark->isChecked() ? "light" : "dark")) dark->trigger();
  if (const double share = layout["lab_share"].toDouble(); share > 0 && share < 1) area_.setLabShare(share);
}

bool WindowStage::busy() const {
  return views_.lab.busy() || std::ranges::any_of(views_.controllers, &Controller::busy);
}

QJsonObject WindowStage::view() const {
  return views_.read(runs_.workbench(), true);
}

void WindowStage::setView(const QJsonObject& changes) {
  views_.apply(runs_.workbench(), changes, false);
  Q_EMIT runs_.shown().changed();
}

void WindowStage::pin() {
  views_.lab.pin();
}

std::vector<Panel> WindowStage::panels() {
  return panelsOf(window_, *runs_.shown().page(), *views_.lab.panel());
}

QWidget& WindowStage::find(const QString& name) {
  return findPanel(panels(), name);
}

void WindowStage::whenSettled(QObject* owner, const std::function<void()>& then) {
  constexpr int kPollMs = 5;
  // Twice in a row, since laying a view out may give it more to work on.
  auto* poll = new QTimer(&window_);
  QObject::connect(owner, &QObject::destroyed, poll, &QObject::deleteLater);
  poll->callOnTimeout(owner, [this, poll, then, calm = false]() mutable {
    ui::Throttle::flushAll();
    const bool before = std::exchange(calm, !busy());
    if (!before || !calm) return;
    poll->stop();
    poll->deleteLater();
    then();
  });
  poll->start(kPollMs);
}

QString WindowStage::caption() const {
  const Workbench* bench = runs_.workbench();
  const ui::LabPanel& panel = *views_.lab.panel();
  const std::vector<Slot> order = recorder_.slotsInOrder(bench);
  Slot slot = runs_.shown().view() == nameOf(Slot::Ladder) ? Slot::Ladder : Slot::Run;
  if (panel.view() == ui::LabView::Race) slot = Slot::Race;
  if (panel.view() == ui::LabView::Sweep) slot = Slot::Sweep;
  const bool ofLatest = panel.view() == ui::LabView::Timeline || panel.view() == ui::LabView::Kernel ||
                        panel.view() == ui::LabView::Roofline;
  if (ofLatest && !order.empty() && (order.back() == Slot::Race || order.back() == Slot::Sweep))
    slot = order.back();
  if (std::ranges::count(order, slot) == 0) slot = Slot::Run;

  if (const RunRecordPointer take = recorder_.take(bench, slot)) {
    const bool recorded = !recorder_.sourceOf(bench, slot).value_or("").isEmpty();
    return captionOf(take->request, take->location()) + (recorded ? ", recorded" : "");
  }
  const BenchState state = captureBench(bench);
  return state.request ? captionOf(state.request, std::nullopt) : runs_.shown().standIn(state).value_or("");
}

/// The workbench in sight, with the takes that its lab and its page show.
Workspace WindowStage::cargoFor(const FigureOrder& order) const {
  constexpr std::size_t kPictureBytes = 100'000;
  const Workspace whole = capture();
  Workspace cargo{.shown = whole.shown, .layout = whole.layout, .origins = whole.origins};
  BenchState& state = cargo.bench(whole.shown) = whole.bench(whole.shown);
  const QString labView = state.view["lab"].toString();
  if (order.cargo != FigureOrder::Cargo::Data) {
    makeRepeatable(state, order.panel);
    cargo.layout.remove("lab_share");
  }
  if (order.cargo == FigureOrder::Cargo::Settings) return withoutData(std::move(cargo));
  return slimmed(withData(std::move(cargo)), kPictureBytes, labView == "timeline" ? 20'000 : 500);
}

QByteArray WindowStage::figure(const FigureOrder& order) {
  QWidget& subject = findFigurePanel(panels(), order.panel);
  const bool carries = order.format == ui::FigureFormat::Png && order.cargo != FigureOrder::Cargo::Nothing;
  const QByteArray cargo =
      carries ? writeWorkspace(
                    cargoFor(order), "the figure",
                    order.cargo == FigureOrder::Cargo::Settings ? Samples::CitiesByNameToo : Samples::ByName)
              : QByteArray();
  return markedAsOurs(
      ui::writeFigure(subject, order.style, order.format, carries ? kWorkspaceKey : "", cargo));
}

QImage WindowStage::draw(const QString& panel, const ui::FigureStyle& style) {
  return ui::drawFigure(findFigurePanel(panels(), panel), style);
}

Workspace slimmed(Workspace workspace, std::size_t pictureBytes, int timings) {
  constexpr int kMostPictures = 60;
  for (BenchState& state : workspace.benches) {
    const bool same = state[Slot::Run] == state[Slot::Pinned];
    for (RunRecordPointer& take : state.takes) {
      if (!take || take->moments.empty()) continue;
      const int pictures =
          &take == &state[Slot::Run] ? affordablePictures(*take, pictureBytes, kMostPictures) : 1;
      take = std::make_shared<const RunRecord>(abridged(*take, take->seconds(), pictures, timings));
    }
    if (same) state[Slot::Pinned] = state[Slot::Run];
  }
  return workspace;
}

}  // namespace ks::app
