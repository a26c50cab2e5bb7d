#pragma once

// How a table of taps is read.

#include "app/filter/formats/taps_file.h"
#include "app/session/load_request.h"

namespace ks::app {

// clang-format off
inline constexpr InputOption kTapsInOption{.name = "taps-in", .type = InputOption::Type::Text, .placeholder = "columns|rows|list",
    .help = "Whether a table of taps has a filter in each column, one in each row, or one list over all its lines. [auto]",
    .inLessons = false};
inline constexpr InputOption kTapsIgnoreOption{.name = "taps-ignore", .type = InputOption::Type::Texts, .placeholder = "COLUMN",
    .help = "A column that holds no taps, by title or position from 1; or none. All others are then kept. [notes, and an index or a time]",
    .inLessons = false};
// clang-format on

inline TapsOptions tapsOptionsOf(const LoadRequest& request) {
  return {request.text(kTapsInOption), request.texts(kTapsIgnoreOption)};
}

}  // namespace ks::app
