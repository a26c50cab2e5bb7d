#pragma once

#include "app/storage/codec.h"

namespace ks::app {

/// How races and sweeps are stored, for any workbench.
const RunKind& raceKind();

}  // namespace ks::app
