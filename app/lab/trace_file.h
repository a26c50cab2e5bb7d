#pragma once

#include <stop_token>

#include "app/io/file.h"
#include "gpu/lab/trace.h"

namespace ks::app {

/// Throws UsageError unless the name ends in .json or .csv.
void checkTracePath(const QString& path);

/// Writes the events that are not folded: as CSV or as Chrome's trace JSON, by the ending of `path`. It does
/// not commit. Throws Cancelled if asked to stop.
void writeTrace(const lab::Trace& trace, const QString& path, OutputFile& file,
                const std::stop_token& stop = {});

}  // namespace ks::app
