#include "ui/lvq/pace_control.h"

#include <algorithm>
#include <cmath>

#include "ui/common/format.h"

namespace ks::ui {
namespace {

constexpr double kFewestStepsPerSecond = 1;
constexpr double kShortestRunSeconds = 0.5;  // just left of full speed
constexpr double kAutomaticRunSeconds = 8;

/// The epoch grows with the cube of the time, which gives the first tenth of a run over a third of it.
double automaticPace(double epoch, double epochs) {
  constexpr double kOpening = 1.0 / 6;  // the cube alone would never get going
  return epochs / kAutomaticRunSeconds * std::max(kOpening, 3 * std::pow(epoch / epochs, 2.0 / 3));
}

}  // namespace

PaceControl::PaceControl() {
  handle_->setToolTip(
      tooltip("Slows training down so that it can be watched. It changes no result, and the "
              "waiting is not counted as training time. The right end is full speed."));
  automatic_->setObjectName("automaticPace");
  automatic_->setText("Auto");
  automatic_->setAccessibleName("Automatic pace");
  automatic_->setProperty("role", "toggle");
  automatic_->setCheckable(true);
  automatic_->setChecked(true);
  automatic_->setToolTip(tooltip("Starts slowly and speeds up, so that a run lasts several seconds."));
  readout_->setObjectName("paceReadout");

  auto* row = new QHBoxLayout;
  row->addWidget(readout_, 1);
  row->addWidget(automatic_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 2);
  layout->setSpacing(4);
  layout->addWidget(handle_);
  layout->addLayout(row);

  connect(handle_, &Track::valueChanged, this, [this] {
    automatic_->setChecked(false);
    showPace();
  });
  connect(automatic_, &QToolButton::clicked, this, &PaceControl::showPace);
  showPace();
}

void PaceControl::follow(const lvq::Plan& plan, double epoch) {
  plan_ = plan;
  plan_.epochs = std::max(1, plan.epochs);
  plan_.trainRows = std::max(1, plan.trainRows);
  plan_.batch = std::clamp(plan.batch, 1, plan_.trainRows);
  epoch_ = epoch;
  showPace();
}

void PaceControl::setFullSpeed() {
  handle_->setValue(Track::kSteps);
}

double PaceControl::slowest() const {
  return kFewestStepsPerSecond * plan_.batch / plan_.trainRows;
}

double PaceControl::fastest() const {
  return plan_.epochs / kShortestRunSeconds;
}

std::optional<double> PaceControl::paceAt(double epoch) const {
  if (automatic_->isChecked()) return std::max(slowest(), automaticPace(epoch, plan_.epochs));
  if (handle_->share() == 1) return std::nullopt;
  return slowest() * std::pow(fastest() / slowest(), handle_->share());
}

QString PaceControl::describe() const {
  const std::optional<double> pace = epochsPerSecond();
  if (!pace) return "Full speed";
  const double amount = *pace < 0.1 ? *pace * plan_.trainRows : *pace;
  const QString number = amount < 9.95 ? QString::number(amount, 'g', 2) : formatCount(amount);
  return number + (*pace < 0.1 ? " sample" : " epoch") + (number == "1" ? "" : "s") + " a second";
}

void PaceControl::showPace() {
  constexpr double kWorthSaying = 0.1;  // of the pace, while it drifts by itself
  const std::optional<double> pace = epochsPerSecond();
  if (pace && automatic_->isChecked()) {
    handle_->showShare(std::log(*pace / slowest()) / std::log(fastest() / slowest()));
    if (announced_ && std::abs(*pace / *announced_ - 1) < kWorthSaying) return;
  }
  readout_->setContent(describe());
  if (std::exchange(announced_, pace) != pace) Q_EMIT changed();
}

}  // namespace ks::ui
