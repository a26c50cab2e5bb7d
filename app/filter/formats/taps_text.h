#pragma once

#include <string_view>

#include "app/filter/formats/taps_file.h"

// Taps as other programs write them in text, before they are scaled and aligned.

namespace ks::app {

struct TapsText {
  struct Filter {
    std::string name;  ///< its heading or its array's name; may be empty
    std::vector<double> taps;
    int typeBits = 0;  ///< of an array's integer type, if that has a known width
  };

  std::vector<Filter> filters;
  std::string remarks;    ///< comments and titles, which may give the sample rate or a fixed-point format
  double sampleRate = 0;  ///< from a column of times; 0 if there is none
};

/// A filter in each column or in each row: unless the options say, whichever way is longer.
TapsText readTapsTable(Reading& reading, std::string_view text, const TapsOptions& options);

/// A tap on each line, as "b12 = 0.25" or in MATLAB's hexadecimal. Nothing if the text is neither.
std::optional<TapsText> readTapsLines(Reading& reading, std::string_view text);

/// The arrays of a C header, or the lists of Python, MATLAB or JSON. Nothing if the text has none.
std::optional<TapsText> readTapsArrays(Reading& reading, std::string text);

inline constexpr const char* kNotFir =
    "these look like the coefficients of a recursive (IIR) filter; only FIR taps can be used, so export its "
    "impulse response instead";

}  // namespace ks::app
