#pragma once

#include "app/filter/formats/audio_decoder.h"

namespace ks::app {

/// Frames of one source, and where they lie in the whole.
struct AudioPiece {
  int source = 0;
  filter::Range frames;
  std::int64_t at = 0;
};

/// Decodes pieces of several sources as one recording of so many `frames`, with silence between them. The
/// pieces are in order, and do not overlap. `kind` is that of the sources.
Encoding::Decode joinPieces(std::vector<Encoding::Decode> sources, std::vector<AudioPiece> pieces,
                            std::int64_t frames, Encoding::Kind kind);

}  // namespace ks::app
