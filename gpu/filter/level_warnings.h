#pragma once

#include "gpu/filter/snapshot.h"

namespace ks::filter {

/// What a sound level meter would flag, as clauses: silent channels, DC offsets and overload. `snapshot` must
/// be `filtered`.
std::vector<std::string> levelWarnings(const Snapshot& snapshot);

}  // namespace ks::filter
