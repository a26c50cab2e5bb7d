#pragma once

#include "app/cli/report.h"
#include "gpu/warps/result.h"

namespace ks::app {

/// JSON escapes the lower control characters, but not the upper ones, which a terminal may obey too.
QString harmless(std::string_view text);

QJsonObject countsJson(const warps::Counts& counts);

/// `file` stands before the number of each line that it cites. It has a failure unless the kernel has passed.
Report kernelReport(const warps::Kernel& kernel, const warps::Result& result, const std::string& file);

}  // namespace ks::app
