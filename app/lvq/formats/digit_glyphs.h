#pragma once

#include "gpu/lvq/samples.h"

namespace ks::app {

/// The digits of the embedded font, with its alternative forms, a plain stroke for 1 and a crossed 7. It
/// needs no display and no application object.
std::vector<lvq::Glyph> digitGlyphs();

}  // namespace ks::app
