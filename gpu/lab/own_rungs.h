// Users' kernels as rungs of a race, and their knobs as the parameters of a sweep.
#pragma once

#include "gpu/lab/sweep.h"
#include "gpu/warps/kernel.h"

namespace ks::lab {

/// In one race.
inline constexpr int kMostOwnKernels = 12;
inline constexpr int kMostKnobValues = 16;

/// The exercise whose kernels do that contest's job; empty if there is none.
std::string_view exerciseFor(Contest contest);

/// Throws UsageError unless the kernel is for that exercise.
void checkEntrant(const warps::Kernel& kernel, Contest contest);

/// The sweep of a knob of the user's kernels, such as "block". It lasts as long as the program. Its subject
/// has the kernels as compiled for the first value, then those for the second, and so on.
const Knob& kernelKnob(Contest contest, std::string_view name);

/// By its parameter's name. Null if that is no such sweep's.
const Knob* findKernelKnob(Contest contest, std::string_view parameter);

/// The name in the source; empty for a sweep of anything else.
std::string_view nameInSource(const Knob& knob);

}  // namespace ks::lab
