#pragma once

#include "app/storage/fields.h"
#include "gpu/warps/kernel.h"

namespace ks::app {

/// Under the key "kernel". Only a starter as it comes may be named. Any other kernel is held, since reading
/// it again would take a compiler, and its file is there to be changed.
void storeHeld(Fields& f, std::shared_ptr<const warps::Kernel>& kernel);

}  // namespace ks::app
