#pragma once

#include "app/io/reading.h"
#include "app/session/load_request.h"

namespace ks::app {

/// Reads an unchanged file so that it has the `shape` that stored results belong to. The release that stored
/// them may have taken a table in another way, without options, where this one asks or decides otherwise.
/// `source` then gets the options that say so, and `reading` is that of the last try. Null if no reading
/// fits. Throws Cancelled.
Input readAsStored(LoadRequest& source, const Input& shape, Reading& reading);

}  // namespace ks::app
