#pragma once

#include "app/session/runner.h"
#include "gpu/lab/ceilings.h"
#include "gpu/lab/kernel.h"

namespace ks::app {

/// Measures the ceilings of the devices that the lab shows, once each, on a worker of its own. Ceilings are
/// true only of an idle device, so the session's run is paused meanwhile.
class Calibrator : public QObject {
  Q_OBJECT

 public:
  explicit Calibrator(Session& session);

  /// For the devices of these kernels, unless that has been done or has failed.
  void measureFor(std::span<const lab::Kernel> kernels);
  void measureAgain(std::span<const lab::Kernel> kernels);

  /// Runs happen on another machine from now on.
  void forget();

  const std::vector<lab::Ceilings>& ceilings() const { return ceilings_; }
  const QString& status() const { return status_; }  ///< why there are none
  bool busy() const { return own_ && own_->active(); }

 Q_SIGNALS:
  void changed();

 private:
  void finish(const Outcome& outcome);

  Session& session_;
  std::optional<Runner> own_;
  std::vector<lab::Ceilings> ceilings_;
  std::vector<lab::Ceilings> measured_;
  QString status_;
  bool paused_ = false;
  bool failed_ = false;
};

}  // namespace ks::app
