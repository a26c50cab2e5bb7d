#pragma once

#include "gpu/warps/directives.h"
#include "gpu/warps/exercise_table.h"

namespace ks::warps {

/// `free`, unless the launch comment names another. Throws Refusal.
const Exercise& exerciseOf(const Directives& directives);

/// The launch that the comment asks for, as yet without buffers. `fixed` sizes go before the comment's.
/// Throws Refusal.
Launch planOf(const Directives& directives, Sizes fixed = {});

/// Of the launch comment, or 0.
int launchLine(const Directives& directives);

}  // namespace ks::warps
