#include "app/shell/window_stage.h"

#include <QJsonArray>

#include "app/io/output_kind.h"
#include "app/shell/captions.h"
#include "app/shell/figure_cargo.h"
#include "app/shell/main_window.h"
#include "app/shell/panels.h"
#include "app/shell/repeatable.h"
#include "ui/common/theme.h"

namespace ks::app {
namespace {

using Slot = Journal::Slot;

struct SlotInfo {
  const char* name;
  TakePointer BenchState::*take;
};

/// In the order of Slot.
constexpr std::array<SlotInfo, 5> kSlots{{{"run", &BenchState::run},
                                          {"pinned", &BenchState::pinned},
                                          {"ladder", &BenchState::ladder},
                                          {"race", &BenchState::race},
                                          {"sweep", &BenchState::sweep}}};

const SlotInfo& infoOf(Slot slot) {
  return kSlots[static_cast<int>(slot)];
}

/// Every request of which a take is made has one.
DeviceChoice& deviceIn(Request& request) {
  return std::visit(
      [](auto& each) -> DeviceChoice& {
        if constexpr (requires { each.settings; }) return each.settings.device;
        if constexpr (requires { each.device; }) return each.device;
        throw Error("this kind of job cannot be run again");
      },
      request);
}

/// The request's own, unless that is a card which this machine may lack.
DeviceChoice usableDevice(Request request, const DeviceList* devices) {
  const DeviceChoice choice = deviceIn(request);
  const auto asked = [&choice](const Device& card) { return choice.index < 0 || choice.index == card.index; };
  const bool there = devices != nullptr && std::ranges::any_of(devices->cards, asked);
  return choice.kind != DeviceChoice::Kind::Cuda || there ? choice : DeviceChoice();
}

}  // namespace

WindowStage::WindowStage(MainWindow& window)
    : window_(window), views_{window.tours_, window.filters_, window.classifiers_, window.lab_} {}

Session& WindowStage::session() {
  return window_.session_;
}

Journal& WindowStage::journal() {
  return window_.journal_;
}

Replay& WindowStage::replay() {
  return window_.replay_;
}

const DeviceList* WindowStage::devices() const {
  return window_.devices_ ? &*window_.devices_ : nullptr;
}

Workbench WindowStage::workbench() const {
  return window_.shown_;
}

void WindowStage::prepare(const Request& request) {
  const Input input = inputOf(request).value();
  const Workbench bench = workbenchOf(input);
  Controller& controller = window_.controller(bench);
  if (!controller.shows(input)) {
    window_.abandonRun();
    journal().forget(bench, true);
    views_.lab.forgetRun(bench);
  }
  controller.prepare(request);
  window_.showWorkbench(bench);
}

void WindowStage::forget(Workbench workbench) {
  window_.abandonRun();
  journal().forget(workbench, false);
  views_.lab.forget(workbench);
  window_.controller(workbench).forget();
}

BenchState WindowStage::captureBench(Workbench workbench) const {
  const Controller& controller = window_.controller(workbench);
  BenchState state{.view = views_.read(workbench, workbench == window_.shown_)};
  state.view["splitters"] = readSplitters(*controller.page());
  controller.capture(state);

  QJsonArray order;
  QJsonObject sources;
  for (const Slot slot : window_.journal_.slotsInOrder(workbench)) {
    const TakePointer take = window_.journal_.take(workbench, slot);
    const bool ofPage = slot == Slot::Run || slot == Slot::Ladder;
    if (!take || (ofPage && !controller.shows(inputOf(take->request).value()))) continue;
    state.*infoOf(slot).take = take;
    order.append(infoOf(slot).name);
    const QString source = window_.journal_.sourceOf(workbench, slot).value_or("");
    if (!source.isEmpty()) sources[infoOf(slot).name] = source;
  }
  if (state.run && state.pinned && window_.journal_.runIsPinned(workbench)) state.pinned = state.run;
  state.view["order"] = order;
  state.view["recordings"] = sources;
  return state;
}

Workspace WindowStage::capture() const {
  Workspace workspace{.shown = window_.shown_, .layout = layout()};
  const Origins known = window_.journal_.origins();
  const auto keepOrigin = [&](const Request& request) {
    const Input input = inputOf(request).value();
    if (const Origin* origin = originOf(known, input);
        origin != nullptr && originOf(workspace.origins, input) == nullptr)
      workspace.origins.push_back(*origin);
  };
  for (int index = 0; BenchState & state : workspace.benches) {
    state = captureBench(static_cast<Workbench>(index++));
    if (state.request) keepOrigin(*state.request);
    for (const SlotInfo& slot : kSlots) {
      if (state.*slot.take) keepOrigin((state.*slot.take)->request);
    }
  }
  return workspace;
}

void WindowStage::showResult(const TakePointer& take, const QString& source) {
  replay().open(take, source);
  replay().seek(std::nullopt);
}

void WindowStage::restoreBench(Workbench workbench, const BenchState& state) {
  Controller& controller = window_.controller(workbench);
  const bool filled = state.request || state.model || state.race || state.sweep;
  if (filled) forget(workbench);
  if (state.settings) controller.showSettings(*state.settings);
  if (state.request) controller.prepare(*state.request);

  // Oldest first, since the lab's timeline is that of the last. The run replaces the pinned one on the page.
  const QJsonArray order = state.view["order"].toArray();
  const auto age = [&order](Slot slot) {
    if (slot == Slot::Pinned) return -1;
    return static_cast<int>(order.toVariantList().indexOf(QString(infoOf(slot).name)) + 1);
  };
  std::array all{Slot::Pinned, Slot::Run, Slot::Ladder, Slot::Race, Slot::Sweep};
  std::ranges::stable_sort(all, {}, age);
  for (const Slot slot : all) {
    const TakePointer& take = state.*infoOf(slot).take;
    if (!take || take->moments.empty() || (slot == Slot::Run && take == state.pinned)) continue;
    showResult(take, state.view["recordings"][infoOf(slot).name].toString());
    if (slot == Slot::Pinned) pin();
  }
  if (state.request) controller.prepare(*state.request);
  controller.restore(state);
  if (filled) window_.showWorkbench(workbench);
  views_.apply(workbench, state.view, true);
  applySplitters(*controller.page(), state.view["splitters"].toArray());
}

void WindowStage::restore(const Workspace& workspace) {
  window_.abandonRun();
  journal().noteOrigins(workspace.origins);
  views_.apply(workspace.shown, {{"lab", "closed"}}, true);
  for (int index = 0; index < std::ssize(workspace.benches); ++index) {
    if (const auto other = static_cast<Workbench>(index); other != workspace.shown)
      restoreBench(other, workspace.bench(other));
  }
  window_.abandonRun();
  views_.apply(workspace.shown, {{"lab", "closed"}}, true);
  const BenchState& state = workspace.bench(workspace.shown);
  restoreBench(workspace.shown, state);
  if (state.request) window_.device_ = usableDevice(*state.request, devices());
  window_.showWorkbench(workspace.shown);
  setLayout(workspace.layout);

  TakePointer recipe = state.run;
  for (const TakePointer& contest : {state.race, state.sweep}) {
    if (contest && contest->moments.empty()) recipe = contest;
  }
  if (!recipe || !recipe->moments.empty()) return;
  Runner& runner = session().runner;
  Request again = recipe->request;
  deviceIn(again) = usableDevice(again, devices());
  runner.start(again, true);
  if (recipe->again) runner.command(*recipe->again);
  runner.setPaused(false);
  // The gains need the run's bands, and a sweep's pickers its results.
  const auto showAgain = [this, id = runner.id(), shown = workspace.shown,
                          view = state.view](const Outcome& outcome) {
    if (outcome.id == id && outcome.kind == Outcome::Kind::Done) views_.apply(shown, view, true);
  };
  if (workspace.shown == Workbench::Filter || recipe != state.run)
    QObject::connect(&runner, &Runner::finished, &window_, showAgain, Qt::SingleShotConnection);
}

QJsonObject WindowStage::layout() const {
  const QList<int> sizes = window_.splitter_->sizes();
  QJsonObject layout{{"theme", ui::theme().dark ? "dark" : "light"}};
  if (window_.splitter_->isVisible() && !sizes.contains(0))
    layout["lab_share"] = std::round(1000.0 * sizes[1] / (sizes[0] + sizes[1])) / 1000;
  return layout;
}

void WindowStage::setLayout(const QJsonObject& layout) {
  QAction* dark = window_.actions_.darkTheme;
  if (layout["theme"] == (dark->isChecked() ? "light" : "dark")) dark->trigger();
  if (const double share = layout["lab_share"].toDouble(); share > 0 && share < 1)
    window_.splitter_->setSizes({static_cast<int>(1e5 * (1 - share)), static_cast<int>(1e5 * share)});
}

QJsonObject WindowStage::view() const {
  return views_.read(window_.shown_, true);
}

void WindowStage::setView(const QJsonObject& changes) {
  views_.apply(window_.shown_, changes, false);
  window_.showRun();
}

void WindowStage::pin() {
  views_.lab.pin();
}

std::vector<Panel> WindowStage::panels() {
  return panelsOf(window_, *window_.shown().page(), *views_.lab.panel());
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
    const bool before = std::exchange(calm, !window_.busy());
    if (!before || !calm) return;
    poll->stop();
    poll->deleteLater();
    then();
  });
  poll->start(kPollMs);
}

QString WindowStage::caption() const {
  const Workbench bench = window_.shown_;
  const ui::LabPanel& panel = *views_.lab.panel();
  const std::vector<Slot> order = window_.journal_.slotsInOrder(bench);
  Slot slot = bench == Workbench::Lvq && views_.classifiers.page()->view() == ui::LvqView::Ladder
                  ? Slot::Ladder
                  : Slot::Run;
  if (panel.view() == ui::LabView::Race) slot = Slot::Race;
  if (panel.view() == ui::LabView::Sweep) slot = Slot::Sweep;
  const bool ofLatest = panel.view() == ui::LabView::Timeline || panel.view() == ui::LabView::Kernel ||
                        panel.view() == ui::LabView::Roofline;
  if (ofLatest && !order.empty() && (order.back() == Slot::Race || order.back() == Slot::Sweep))
    slot = order.back();
  if (std::ranges::count(order, slot) == 0) slot = Slot::Run;

  if (const TakePointer take = window_.journal_.take(bench, slot)) {
    const bool recorded = !window_.journal_.sourceOf(bench, slot).value_or("").isEmpty();
    return captionOf(take->request, take->venue()) + (recorded ? ", recorded" : "");
  }
  const BenchState state = captureBench(bench);
  return state.request ? captionOf(*state.request, std::nullopt) : QString::fromStdString(state.modelName);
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
  QWidget& subject = find(order.panel);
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
  return ui::drawFigure(find(panel), style);
}

Workspace slimmed(Workspace workspace, std::size_t pictureBytes, int timings) {
  constexpr int kMostPictures = 60;
  for (BenchState& state : workspace.benches) {
    const bool same = state.run == state.pinned;
    for (const SlotInfo& slot : kSlots) {
      TakePointer& take = state.*slot.take;
      if (!take || take->moments.empty()) continue;
      const int pictures =
          slot.take == &BenchState::run ? affordablePictures(*take, pictureBytes, kMostPictures) : 1;
      take = std::make_shared<const Take>(abridged(*take, take->seconds(), pictures, timings));
    }
    if (same) state.pinned = state.run;
  }
  return workspace;
}

}  // namespace ks::app
