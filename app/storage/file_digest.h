#pragma once

#include "app/session/load_request.h"
#include "gpu/jobs/messages.h"

namespace ks::app {

/// "sha256:" and the sum of all that `source` reads: for one file, what sha256sum prints. Empty if a file
/// cannot be read. Throws Cancelled.
std::string digestOf(const LoadRequest& source, const std::stop_token& stop = {});

}  // namespace ks::app
