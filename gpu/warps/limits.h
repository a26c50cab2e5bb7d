#pragma once

// What an exercise may ask of a kernel's counts.

#include "gpu/warps/exercise_file.h"

namespace ks::warps {

bool isMeasure(std::string_view name);

/// With commas. The keys of the counts are measures too.
std::string namesOfMeasures();

/// For the task, such as "At most 4 sectors a request on any line."
std::string sentenceOf(const Limit& limit);

/// A warning for each limit that is passed, at the line that spends most. A limit on a total holds only at
/// the usual sizes.
std::vector<Diagnostic> passedLimits(const Exercise& exercise, const Result& result);

}  // namespace ks::warps
