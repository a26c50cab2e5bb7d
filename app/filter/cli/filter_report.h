#pragma once

#include "app/cli/report.h"
#include "app/filter/formats/audio_format.h"
#include "gpu/filter/calibration.h"
#include "gpu/filter/mask.h"
#include "gpu/filter/signal.h"

namespace ks::app {

using Verdicts = std::vector<std::optional<filter::Verdict>>;

/// `run` holds the levels. There is a verdict for each band. `channel` is
/// the one that was asked for.
Report filterReport(const filter::Signal& signal, const RunLog& run, std::span<const WrittenAudio> written,
                    const Verdicts& verdicts, const filter::Calibration& calibration,
                    std::optional<int> channel);

}  // namespace ks::app
