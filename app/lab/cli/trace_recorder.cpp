#include "app/lab/cli/trace_recorder.h"

#include "app/lab/trace_file.h"

namespace ks::app {

TraceRecorder::TraceRecorder(const Runner& runner, const QString& path) : path_(path) {
  if (path.isEmpty()) return;
  file_.emplace(path);
  connect(&runner, &Runner::started, this, [this] { runStartMs_ = endMs_; });
  connect(&runner, &Runner::updated, this, [this](const Update& update) {
    // A later run on the CPU must not rename the card of an earlier one.
    if (update.location && !(onCard_ && update.location->device.backend == Backend::Cpu)) {
      trace_.setDevices(update.location->device, update.location->cpu);
      onCard_ = update.location->device.backend == Backend::Cuda;
    }
    add(update.timings);
    add(update.steps);
  });
}

void TraceRecorder::add(std::vector<Timing> timings) {
  for (Timing& timing : timings) {
    timing.startMs += runStartMs_;
    endMs_ = std::max(endMs_, timing.startMs + timing.durationMs);
  }
  trace_.add(timings);
}

void TraceRecorder::save() {
  if (!file_) return;
  writeTrace(trace_, path_, *file_);
  file_->commit();
}

}  // namespace ks::app
