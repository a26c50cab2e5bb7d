#pragma once

#include "gpu/jobs/request.h"

namespace ks::wire {

/// These throw Error for what a job could not rely on. A streamed signal cannot be opened yet.
void checkRequest(const Request& request);
void checkCommand(const Command& command);

}  // namespace ks::wire
