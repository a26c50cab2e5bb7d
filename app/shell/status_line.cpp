#include "app/shell/status_line.h"

#include "app/lab/window/lab_controller.h"
#include "app/shell/documents.h"
#include "app/shell/recordings.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

QString statusOf(const Outcome& outcome, bool timed) {
  if (outcome.kind == Outcome::Kind::Done)
    return timed ? "Done in " + ui::formatDuration(1e3 * outcome.seconds) : "Done";
  return outcome.kind == Outcome::Kind::Cancelled ? "Stopped" : "Failed";
}

}  // namespace

std::optional<WorkbenchFiles::Chore> StatusLine::chore() const {
  if (of_.session.loader.active())
    return WorkbenchFiles::Chore{&of_.session.loader, "Reading", of_.opener.progress()};
  for (const auto& controller : of_.controllers) {
    if (auto own = controller->files().chore()) return own;
  }
  return std::nullopt;
}

bool StatusLine::canStop() const {
  return of_.documents.reading() || chore() || of_.session.runner.active();
}

void StatusLine::stop() const {
  if (of_.documents.reading()) return of_.documents.cancel();
  const std::optional<WorkbenchFiles::Chore> first = chore();
  (first ? *first->runner : of_.session.runner).stop();
}

QString StatusLine::place() const {
  const std::optional<RunLocation>& location = of_.runs.shown().log().location;
  const QString where = location ? ui::text(location->method + " on " + location->device.label() + ".") : "";
  if (const std::optional<QString> source = of_.recorder.sourceOf(of_.runs.workbench(), Slot::Run);
      source && location)
    return (source->isEmpty() ? "An earlier run: method " : "Recorded: method ") + where;
  if (of_.runs.showsRecording())
    return "Recorded on " + ui::text(of_.replay.take()->location().value_or(RunLocation()).device.label()) +
           ".";
  if (const QString own = of_.runs.shown().place(); !own.isEmpty()) return own;
  const DeviceList* devices = of_.runs.devices();
  if (devices == nullptr) return "Looking for devices…";
  if (devices->cards.empty() && devices->cpu.remote)
    return (location ? "Method " + where + " " : "") +
           "The server has no card: " + ui::text(devices->whyNoCard) + ".";
  if (devices->cards.empty() && !(location && location->device.remote))
    return ui::text((location ? "Method " + location->method + ". " : "") + devices->fallbackLine());
  return location ? "Method " + where : "";
}

void StatusLine::showServer() const {
  const Engines& engines = of_.session.engines;
  QString details;
  if (const DeviceList* devices = of_.runs.devices(); devices != nullptr && engines.server())
    details = " · " + ui::text(usableDevice(of_.runs.device(), devices).resolve(*devices).name);
  if (const std::optional<double> ms = engines.delayMs())
    details += " · " + QString::number(*ms, 'f', *ms < 10 ? 1 : 0) + " ms";
  strip_->setServer(engines.server().value_or(Server()).name(), details);
}

void StatusLine::show() const {
  using State = Runner::State;
  const QString& news = of_.notices.news();
  strip_->setDevice((of_.recorder.recording() ? "Recording. " : "") +
                    (news.isEmpty() ? place() : "✓ " + news));
  strip_->setMemory(of_.lab.heldBytes());
  showServer();

  const State state = of_.session.runner.state();
  if (of_.documents.reading() || of_.recordings.stopping()) {
    strip_->showBusy(of_.documents.reading() ? "Reading" : "Finishing the recording", 0);
  } else if (const std::optional<WorkbenchFiles::Chore> first = chore()) {
    strip_->showBusy(first->stage, first->share);
  } else if (state == State::Idle) {
    // An errand's seconds would be taken for the run's.
    const std::optional<Outcome>& own = of_.runs.shown().log().outcome;
    const std::optional<Outcome>& latest = of_.runs.shown().latest().outcome;
    const std::optional<Outcome>& outcome =
        latest && latest->kind == Outcome::Kind::Done && own ? own : latest;
    strip_->showIdle(outcome ? statusOf(*outcome, of_.runs.shown().timed()) : "");
  } else {
    const Progress& progress = of_.runs.progress();
    strip_->showBusy(
        state == State::Running ? ui::text(progress.stage) : (state == State::Paused ? "Paused" : "Stopping"),
        progress.share);
  }
}

}  // namespace ks::app
