#pragma once

#include "app/storage/workspace.h"

namespace ks::app {

/// Where the run was told to pause, if it has gone no further.
std::optional<Until> restingPlaceOf(const RunRecord& take);

/// Leaves out of a workbench's state whatever was measured live and is not shown in that panel, so that the
/// same picture carries the same bytes. A run that repeats becomes a take that is to be made again.
void makeRepeatable(BenchState& state, const QString& panel);

}  // namespace ks::app
