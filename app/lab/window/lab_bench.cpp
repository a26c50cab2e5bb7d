#include "app/lab/window/lab_bench.h"

#include "app/session/input_reader.h"
#include "app/session/run_log.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

/// The start of one, if the request is a workbench's own run. Its settings lack the method and the device.
std::optional<ui::RunSummary> recordFor(const Request& request) {
  const Workbench& workbench = *workbenchOf(request);
  ui::RunSummary record;
  if (!workbench.runs.beginSummary(request, record)) return std::nullopt;
  record.input = ui::text(workbench.reader.nameOf(request.input()));
  const Values values = request.settings().values;
  for (const Parameter* parameter : workbench.parameters()) {
    if (const auto found = values.find(parameter->name); found != values.end() && !parameter->isChoice())
      record.settings += ", " + ui::text(parameter->name) + " " + QString::number(found->second, 'g', 12);
  }
  return record;
}

}  // namespace

std::vector<lab::Kernel> kernelsOf(const lab::Race& race, const lab::Rung& rung) {
  return lab::kernelsOf(rung.kernels, rung.device, race.cpu, rung.title());
}

std::vector<lab::Kernel> kernelsOf(const lab::Race& race) {
  std::vector<lab::Kernel> kernels;
  for (const lab::Rung& rung : race.rungs) {
    for (const lab::Kernel& kernel : kernelsOf(race, rung)) {
      // The set-up stages of a card's rung are those of the CPU's rung of that name.
      if (std::ranges::none_of(kernels, [&](const lab::Kernel& known) { return known.is(kernel); }))
        kernels.push_back(kernel);
    }
  }
  return kernels;
}

void LabBench::begin(const Request& request) {
  const std::optional<ui::RunSummary> record = recordFor(request);
  if (record) latest = record;
  workbench_ = workbenchOf(request);
  recorded_ = record.has_value();
  racing_ = request.as<RaceRequest>() != nullptr;
  location_.reset();
  timings_ = {};
  trace.clear();
  folded = false;
  kernels.clear();
  ceilings.reset();
}

void LabBench::add(const Update& update) {
  if (update.location) {
    location_ = update.location;
    trace.setDevices(location_->device, location_->cpu);
  }
  trace.add(update.timings);
  trace.add(update.steps);
  folded = folded || !update.folded.empty();
  if (!racing_ && location_ && !(update.timings.empty() && update.folded.empty())) {
    timings_.add(update.timings);
    for (const TimingTable::Row& sums : update.folded) timings_.addRow(sums);
    kernels = lab::kernelsOf(timings_, location_->device, location_->cpu, location_->method);
  }
  if (recorded_) {
    if (update.location)
      latest->settings.prepend(ui::text(update.location->method + " on " + update.location->device.label()));
    workbench_->runs.summarise(update, *latest);
    latest->kernels = kernels;
  }
  if (const auto newer = update.result.as<lab::Race>()) {
    race = newer;
    kernels = kernelsOf(*race);
  }
  if (const auto newer = update.result.as<lab::Sweep>()) {
    sweep = newer;
    if (!sweep->races.empty()) kernels = kernelsOf(sweep->races.back());
  }
}

void LabBench::finish(const Outcome& outcome) {
  if (std::exchange(recorded_, false)) {
    if (outcome.seconds > 0) latest->setSeconds(outcome.seconds);
    if (std::exchange(pinWhenDone, false)) pinned = std::exchange(latest, std::nullopt);
  }
  // What was stopped is as complete as it will be.
  if (race && !race->complete()) {
    lab::Race part = *race;
    part.entrants = static_cast<int>(part.rungs.size());
    race = part.rungs.empty() ? nullptr : std::make_shared<const lab::Race>(std::move(part));
  }
  if (sweep && sweep->races.empty()) sweep.reset();
}

void LabBench::pin() {
  pinWhenDone = recorded_;
  pinned = pinWhenDone ? latest : std::exchange(latest, std::nullopt);
}

void LabBench::unpin() {
  if (!latest) latest = pinned;
  pinned.reset();
  pinWhenDone = false;
}

void LabBench::forgetRun() {
  trace.clear();
  kernels.clear();
  latest.reset();
  pinWhenDone = folded = recorded_ = false;
}

}  // namespace ks::app
