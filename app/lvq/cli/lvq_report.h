#pragma once

#include "app/cli/report.h"
#include "gpu/lvq/snapshot.h"

namespace ks::app {

Report trainingReport(const lvq::Snapshot& last, std::span<const lvq::CurvePoint> curve);
Report classificationReport(const lvq::Classification& classification);
void addLadder(Report& report, const lvq::Ladder& ladder);

}  // namespace ks::app
