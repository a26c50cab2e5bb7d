#include "app/lab/window/lab_controller.h"

#include <QGuiApplication>

#include "ui/common/format.h"
#include "ui/profile/compare_view.h"
#include "ui/profile/kernel_card.h"
#include "ui/profile/lab_wording.h"
#include "ui/profile/memory_view.h"
#include "ui/profile/race_view.h"
#include "ui/profile/roofline_view.h"
#include "ui/profile/sweep_view.h"
#include "ui/profile/timeline_panel.h"
#include "ui/profile/timings_panel.h"

namespace ks::app {
namespace {

using namespace std::chrono_literals;
using ui::LabView;

QString measuredOn(const RunLocation& location) {
  return ui::measuredOn(
      {.cpu = location.cpu,
       .card = location.device.backend == Backend::Cuda ? std::optional(location.device) : std::nullopt});
}

bool ranOn(const RunRecord& take, const std::optional<DeviceList>& devices) {
  const std::optional<RunLocation> location = take.location();
  return location && devices && location->cpu.label() == devices->cpu.label() &&
         (location->device.backend == Backend::Cpu ||
          std::ranges::count(devices->cards, location->device.label(), &Device::label) > 0);
}

}  // namespace

LabController::LabController(Session& session, RunRecorder& recorder, const Replay& replay)
    : session_(session),
      recorder_(recorder),
      replay_(replay),
      calibrator_(session),
      kernelPace_(150ms, 1000ms, [this] { showKernels(); }) {
  connect(&session.runner, &Runner::started, this, &LabController::begin);
  connect(&session.runner, &Runner::updated, this, &LabController::update);
  connect(&session.runner, &Runner::finished, this, &LabController::finish);
  connect(&session.runner, &Runner::probed, this, [this](const DeviceList& devices) { devices_ = devices; });
  connect(&session.engines, &Engines::changed, this, &LabController::leaveMachine);
  connect(panel_, &ui::LabPanel::viewChanged, this, &LabController::showView);
  connect(panel_->controls().pin, &QAction::triggered, this, &LabController::pin);
  connect(panel_->controls().unpin, &QAction::triggered, this, [this] {
    shown().unpin();
    recorder_.pin(shown_, false);
    showComparison();
  });
  connect(panel_->roofline, &ui::RooflineView::calibrationRequested, this, [this] {
    if (!shown().ceilings) return calibrator_.measureAgain(shown().kernels);
    Q_EMIT failed(
        "These ceilings belong to results from another time. Start a run to measure the device in use.");
  });
  connect(&calibrator_, &Calibrator::changed, this, [this] {
    recorder_.noteCeilings(calibrator_.ceilings());
    showCeilings();
    Q_EMIT calibrationChanged();
  });
  connectSelection();

  const auto readMemory = [this] {
    if (!memoryIsForeign_) panel_->memory->add(lab::readMemory(session_.ledger));
  };
  memoryClock_.setInterval(500ms);
  memoryClock_.callOnTimeout(readMemory);
  readMemory();
  setWorkbench(workbenches().front());
}

// The panel belongs to the window, and lives a moment longer.
LabController::~LabController() {
  panel_->timeline->setTrace(nullptr);
  panel_->compare->setRuns(nullptr, nullptr);
}

void LabController::connectSelection() {
  const auto byName = [this](bool open) {
    return [this, open](const QString& name, bool onCpu) {
      const auto found = std::ranges::find_if(shown().kernels, [&](const lab::Kernel& kernel) {
        return ui::text(kernel.row.name) == name && kernel.row.onCpu() == onCpu;
      });
      if (found != shown().kernels.end()) select(lab::Kernel(*found), open);
    };
  };
  connect(panel_->timings, &ui::TimingsPanel::selected, this, byName(false));
  connect(panel_->timings, &ui::TimingsPanel::opened, this, byName(true));
  connect(panel_->timeline, &ui::TimelinePanel::selected, this, byName(false));
  connect(panel_->timeline, &ui::TimelinePanel::opened, this, byName(true));
  connect(panel_->card, &ui::KernelCard::selected, this,
          [this](const lab::Kernel& kernel) { select(kernel, false); });
  connect(panel_->roofline, &ui::RooflineView::selected, this,
          [this](const lab::Kernel& kernel) { select(kernel, false); });
  connect(panel_->roofline, &ui::RooflineView::opened, this,
          [this](const lab::Kernel& kernel) { select(kernel, true); });
  connect(panel_->race, &ui::RaceView::chosen, this, [this](int rung) { selectRung(rung, false); });
  connect(panel_->race, &ui::RaceView::opened, this, [this](int rung) { selectRung(rung, true); });
}

void LabController::select(const lab::Kernel& chosen, bool open) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the next line may replace a view's own
  const lab::Kernel kernel = chosen;
  showKernels();
  panel_->card->select(kernel);
  panel_->roofline->select(kernel);
  panel_->timeline->select(kernel.row.name, kernel.row.onCpu());
  if (open) panel_->setView(LabView::Kernel);
}

void LabController::selectRung(int index, bool open) {
  const lab::Race& race = *shown().race;
  const lab::Rung& rung = race.rungs[index];
  const std::vector<lab::Kernel> kernels = kernelsOf(race, rung);
  if (kernels.empty()) return;
  shown().kernels = kernelsOf(race);  // though a run may have come since
  select(std::ranges::max(kernels, {},
                          [&rung](const lab::Kernel& kernel) {
                            return std::tuple(kernel.device.backend == rung.device.backend,
                                              kernel.row.activity != Activity::Copy, kernel.row.totalMs);
                          }),
         open);
}

bool LabController::selectKernel(std::string_view name) {
  const auto found = std::ranges::find(
      shown().kernels, name, [](const lab::Kernel& kernel) { return std::string_view(kernel.row.name); });
  if (found == shown().kernels.end()) {
    panel_->card->select(name);
    return false;
  }
  select(*found, false);
  return true;
}

QStringList LabController::kernelNames() const {
  QStringList names;
  for (const lab::Kernel& kernel : benches_[positionOf(shown_)].kernels) names << ui::text(kernel.row.name);
  names.removeDuplicates();
  return names;
}

QString LabController::unknownKernel(std::string_view name) const {
  const QStringList names = kernelNames();
  return QString("no kernel or stage named '%1' has run%2")
      .arg(ui::text(name), names.isEmpty() ? "" : "; there are " + names.join(", "));
}

void LabController::forgetRun(const Workbench* workbench) {
  benches_[positionOf(workbench)].forgetRun();
  if (workbench != shown_) return;
  panel_->timeline->traceChanged();
  showKernels();
  showComparison();
}

void LabController::forget(const Workbench* workbench) {
  LabBench& bench = benches_[positionOf(workbench)];
  bench.race.reset();
  bench.sweep.reset();
  bench.pinned.reset();
  forgetRun(workbench);
  if (workbench != shown_) return;
  panel_->race->setRace(shown_->contest, nullptr);
  panel_->sweep->setSweep(shown_->contest, nullptr);
}

void LabController::setWorkbench(const Workbench* workbench) {
  if (std::exchange(shown_, workbench) == workbench) return;
  panel_->timeline->setTrace(&shown().trace);
  panel_->race->setRace(shown_->contest, shown().race);
  panel_->sweep->setSweep(shown_->contest, shown().sweep);
  showCeilings();
  showView();
  showComparison();
}

void LabController::showTimings(const RunLog& log) {
  log.location ? panel_->timings->setTimings(log.timings, log.location->device)
               : panel_->timings->setTimings({}, {});
  timingsCaption_ = log.location ? measuredOn(*log.location) : "each kernel appears here as it runs";
  showCaption();
}

RaceRequest LabController::raceOf(const Request& run, bool sweep) const {
  RaceRequest request = raceFor(run, sweep ? std::nullopt : panel_->race->seconds());
  if (sweep) {
    request.knob = &panel_->sweep->knob();
    request.knobValues = panel_->sweep->values();
  }
  return request;
}

/// The results so far keep the ceilings that were measured beside them, and get no others.
void LabController::leaveMachine() {
  for (LabBench& bench : benches_) {
    if (!bench.ceilings && !bench.kernels.empty()) bench.ceilings = calibrator_.ceilings();
  }
  recorder_.sealCeilings();
  calibrator_.forget();
  devices_.reset();
  memoryIsStale_ = true;
}

/// Readings from different times or processes do not belong on one chart.
void LabController::followMemory(const Request& request) {
  const bool replayed = session_.runner.replaying();
  const bool inEngine = !replayed && session_.engines.linkFor(request) != nullptr;
  const bool foreign = replayed || inEngine;
  const bool sameEngine = inEngine && engineBytes_ && !memoryIsStale_;
  if ((memoryIsForeign_ || foreign) && !sameEngine) panel_->memory->clear();
  memoryIsForeign_ = foreign;
  memoryIsStale_ = false;
  engineBytes_ = inEngine ? std::optional<std::size_t>(0) : std::nullopt;
  memoryCaption_ = session_.engines.server() ? "of the engine on the server" : "of the engine's own process";
  if (!inEngine) memoryCaption_.clear();
}

void LabController::begin(const Request& request) {
  const auto* race = request.as<RaceRequest>();
  running_ = slotOf(request) == Slot::Ladder ? nullptr : workbenchOf(request);
  race_ = race != nullptr;

  allocations_ = {};
  panel_->memory->setAllocations({});
  followMemory(request);
  if (running_ == nullptr) return;

  LabBench& bench = benches_[positionOf(running_)];
  bench.begin(request);
  if (session_.runner.replaying() && replay_.take()) {
    const RunRecord& take = *replay_.take();
    const bool local = replay_.source().isEmpty() && ranOn(take, devices_);
    if (!local || !take.ceilings.empty()) bench.ceilings = take.ceilings;
  }
  showCeilings();
  setWorkbench(race_ ? running_ : shown_);
  if (race_) panel_->setView(race->knob != nullptr ? LabView::Sweep : LabView::Race);
  if (race_ && race->knob != nullptr) panel_->sweep->setQuestion(*race->knob, race->knobValues);
  panel_->timeline->traceChanged();
  showComparison();
}

void LabController::update(const Update& update) {
  for (const lab::MemoryReading& reading : update.memory) panel_->memory->add(reading);
  if (engineBytes_ && !update.memory.empty()) {
    engineBytes_ = 0;
    for (const Ledger::Entry& buffer : update.memory.back().buffers) *engineBytes_ += buffer.bytes;
  }
  allocations_.add(update.allocations);
  if (!race_) panel_->memory->setAllocations(allocations_);  // a race sets an engine up in many of its steps

  if (running_ == nullptr) return;

  const auto race = shown().race;
  const auto sweep = shown().sweep;
  benches_[positionOf(running_)].add(update);
  if (running_ != shown_) return;

  showContests(race.get(), sweep.get());
  panel_->timeline->traceChanged();
  kernelPace_.request();
  showComparison();
}

void LabController::finish(const Outcome& outcome) {
  if (engineBytes_) engineBytes_ = 0;
  if (running_ == nullptr) return;
  const auto race = shown().race;
  const auto sweep = shown().sweep;
  benches_[positionOf(running_)].finish(outcome);
  kernelPace_.runNow();
  showComparison();
  if (!race_) return;

  showContests(race.get(), sweep.get());
  const bool watched =
      QGuiApplication::platformName() != "offscreen" && running_ == shown_ && panel_->view() == LabView::Race;
  if (watched && !session_.runner.replaying() && outcome.kind == Outcome::Kind::Done) panel_->race->play();
}

void LabController::pin() {
  LabBench& bench = shown();
  if (!bench.latest) return;
  recorder_.pin(shown_, true);
  bench.pin();
  showComparison();
  panel_->setView(LabView::Compare);
}

/// Shows the race and the sweep, if they are no longer those given.
void LabController::showContests(const lab::Race* raceBefore, const lab::Sweep* sweepBefore) {
  const auto contest = shown_->contest;
  const LabBench& bench = shown();
  if (bench.race.get() != raceBefore)
    panel_->race->setRace(bench.race ? bench.race->contest : contest, bench.race);
  if (bench.sweep.get() != sweepBefore)
    panel_->sweep->setSweep(bench.sweep ? bench.sweep->knob->contest : contest, bench.sweep);
}

void LabController::showView() {
  panel_->view() == LabView::Memory ? memoryClock_.start() : memoryClock_.stop();
  kernelPace_.runNow();
}

void LabController::showKernels() {
  panel_->card->setKernels(shown().kernels);
  panel_->roofline->setKernels(shown().kernels);
  panel_->controls().exportTrace->setEnabled(!shown().trace.empty());
  if (!shown().ceilings && (panel_->view() == LabView::Kernel || panel_->view() == LabView::Roofline))
    calibrator_.measureFor(shown().kernels);
  showCaption();
}

void LabController::showCeilings() {
  const std::optional<std::vector<lab::Ceilings>>& replayed = shown().ceilings;
  panel_->card->setCeilings(replayed.value_or(calibrator_.ceilings()));
  panel_->roofline->setCeilings(replayed.value_or(calibrator_.ceilings()));
  const QString none = "These results were kept without their device's ceilings.";
  panel_->roofline->setWaiting(!replayed ? calibrator_.status() : (replayed->empty() ? none : ""));
}

void LabController::showCaption() {
  const LabBench& bench = shown();
  const lab::Race* race = panel_->view() == LabView::Race ? bench.race.get() : nullptr;
  if (panel_->view() == LabView::Sweep && bench.sweep && !bench.sweep->races.empty())
    race = &bench.sweep->races.front();
  QString caption = panel_->view() == LabView::Timings ? timingsCaption_ : "";
  if (panel_->view() == LabView::Timeline && bench.folded)
    caption = "not all the events were kept; Timings counts them all";
  if (panel_->view() == LabView::Memory) caption = memoryCaption_;
  if (race != nullptr)
    caption = ui::measuredOn(*race) + (race->card ? "" : "; no CUDA rungs, as " + ui::text(race->whyNoCard));
  panel_->setCaption(caption);
}

void LabController::showComparison() {
  const LabBench& bench = shown();
  panel_->controls().pin->setEnabled(bench.latest.has_value());
  panel_->controls().unpin->setEnabled(bench.pinned.has_value());
  const bool same = bench.pinWhenDone;
  panel_->compare->setRuns(same ? &*bench.latest : (bench.pinned ? &*bench.pinned : nullptr),
                           bench.latest && !same ? &*bench.latest : nullptr);
}

}  // namespace ks::app
