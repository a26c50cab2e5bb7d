#pragma once

#include "gpu/jobs/request.h"

namespace ks::app {

/// These throw Error for what an engine has sent and the views could not rely on.
void checkUpdate(const Request& request, const Update& update);
void checkDevices(const DeviceList& devices);

}  // namespace ks::app
