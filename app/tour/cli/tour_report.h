#pragma once

#include "app/cli/report.h"
#include "app/tour/formats/overlays.h"

namespace ks::app {

/// `rival` is the tour to compare with, or null.
Report tourReport(const tour::Problem& problem, const Values& values, const RunLog& log,
                  const KnownTour* rival);

}  // namespace ks::app
