#pragma once

#include <QWidget>
#include <functional>

#include "ui/filter/levels.h"

namespace ks::ui {

/// Asks how levels are to be calibrated, and returns at once. `measuredDb` gives the unweighted Leq of what
/// `scope` names, in dBFS; it is asked again on accepting, by when an estimate may have become exact.
void askForCalibration(QWidget* parent, const Calibration& present, const QString& scope,
                       const std::function<double()>& measuredDb,
                       const std::function<void(const Calibration&)>& chosen);

}  // namespace ks::ui
