#pragma once

#include "app/cli/terminal.h"

namespace ks::app {

/// `kernelscope lvq`, for the vectors that `load` holds: trains, or classifies if it holds a model too.
Report runLvq(Terminal& terminal, const Invocation& call, const RunLog& load, bool watched);

Report trainingReport(const lvq::Snapshot& last, std::span<const lvq::CurvePoint> curve);
Report classificationReport(const lvq::Classification& classification);
void addLadder(Report& report, const lvq::Ladder& ladder);

}  // namespace ks::app
