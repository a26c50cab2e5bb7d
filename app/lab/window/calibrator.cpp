#include "app/lab/window/calibrator.h"

#include "app/session/run_log.h"
#include "gpu/jobs/lab_jobs.h"

namespace ks::app {

Calibrator::Calibrator(Session& session) : session_(session) {
  // A run that the user starts or resumes meanwhile spoils the measurement, and the lab will ask again.
  connect(&session.runner, &Runner::stateChanged, this, [this] {
    if (session_.runner.state() == Runner::State::Paused) return;
    paused_ = false;
    if (busy() && session_.runner.state() == Runner::State::Running) own_->stop();
  });
}

void Calibrator::measureFor(std::span<const lab::Kernel> kernels) {
  const auto known = [this](const lab::Kernel& kernel) {
    return std::ranges::count(ceilings_, kernel.device.id(),
                              [](const lab::Ceilings& each) { return each.device.id(); }) > 0;
  };
  if (!failed_ && !std::ranges::all_of(kernels, known)) measureAgain(kernels);
}

void Calibrator::measureAgain(std::span<const lab::Kernel> kernels) {
  if (busy()) return;
  if (!own_) {
    own_.emplace(session_.engines);
    connect(&*own_, &Runner::finished, this, &Calibrator::finish);
    connect(&*own_, &Runner::updated, this, [this](const Update& update) {
      if (const auto all = update.result.as<std::vector<lab::Ceilings>>()) measured_ = *all;
    });
  }
  DeviceChoice choice{DeviceChoice::Kind::Cpu};
  for (const lab::Kernel& kernel : kernels) {
    if (kernel.device.backend == Backend::Cuda) choice = {DeviceChoice::Kind::Cuda, kernel.device.index};
  }
  paused_ = session_.runner.state() == Runner::State::Running;
  session_.runner.setPaused(true);
  own_->start(CalibrateRequest{choice});
  status_ = "Measuring this device's ceilings…";
  Q_EMIT changed();
}

void Calibrator::forget() {
  if (own_) own_->abandon();
  ceilings_.clear();
  status_.clear();
  failed_ = false;
  Q_EMIT changed();
}

void Calibrator::finish(const Outcome& outcome) {
  failed_ = outcome.kind == Outcome::Kind::Failed;
  status_ = failed_ ? "The ceilings could not be measured: " + QString::fromStdString(outcome.message) : "";
  for (const lab::Ceilings& fresh :
       outcome.kind == Outcome::Kind::Done ? measured_ : std::vector<lab::Ceilings>()) {
    std::erase_if(ceilings_,
                  [&fresh](const lab::Ceilings& old) { return old.device.id() == fresh.device.id(); });
    ceilings_.push_back(fresh);
  }
  if (std::exchange(paused_, false)) session_.runner.setPaused(false);
  Q_EMIT changed();
}

}  // namespace ks::app
