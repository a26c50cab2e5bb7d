#pragma once

#include "app/session/take.h"
#include "gpu/jobs/request.h"

// A run in a few words.

namespace ks::app {

/// Its input, parameters, seed and device. `location` is none for a run that has not begun.
QString captionOf(const Request& request, const std::optional<RunLocation>& location);

/// What tells a take from the others of its recording.
QString titleOf(const RunRecord& take);

}  // namespace ks::app
