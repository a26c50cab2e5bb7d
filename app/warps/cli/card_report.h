#pragma once

#include "app/cli/report.h"
#include "gpu/warps/result.h"

namespace ks::app {

/// Adds what a card has made of the kernel; or else, for a starter, the time that was recorded.
void addCardReport(Report& report, const warps::Kernel& kernel, const warps::Result& result,
                   const std::string& file);

}  // namespace ks::app
