#pragma once

#include "gpu/jobs/messages.h"
#include "ui/profile/run_record.h"

// What the lab makes of a workbench's requests.

namespace ks::app {

/// None for a request that the lab does not show, such as an export.
std::optional<Workbench> workbenchOf(const Request& request);

/// The start of a record, if the request is a workbench's own run. Its settings lack the method and the
/// device.
std::optional<ui::RunRecord> recordFor(const Request& request);

/// A race on the input of a workbench's own run. A tour run's budget and schedule belong to its method, so
/// only its seed is taken.
RaceRequest raceFor(const Request& request);

}  // namespace ks::app
