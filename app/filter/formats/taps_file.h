#pragma once

#include <array>

#include "app/io/reading.h"
#include "gpu/filter/bank_spec.h"

namespace ks::app {

/// How the user says that a table holds its taps. What is left empty is found out.
struct TapsOptions {
  std::string layout;                       ///< "columns", "rows" or "list"
  std::vector<std::string> ignoredColumns;  ///< all of them: each a title, a position from 1, or "none"
};

inline constexpr std::array kTapsRoles{"Taps", "Left out"};

/// From a table or from arrays.
filter::BankSpec readTextTaps(Reading& reading, const std::string& text, const TapsOptions& options);

/// From an impulse response in any audio format. Each channel is a band.
filter::BankSpec readSoundTaps(Reading& reading);

}  // namespace ks::app
