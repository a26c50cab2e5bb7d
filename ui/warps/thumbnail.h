#pragma once

#include <QImage>

#include "gpu/warps/trace.h"

namespace ks::ui {

/// A warp's lanes between the sectors of its costliest load, above, and of its costliest store. It is like
/// those of ui/teach/thumbnails.h.
QImage thumbnailOf(const warps::Trace& trace);

}  // namespace ks::ui
