#pragma once

// The comments by which a source speaks to Kernelscope:
//
//     // kernelscope: exercise fir, grid (n + 127) / 128, block 128
//     constexpr int kTile = 32;  // kernelscope: knob 8, 16, 32

#include <string_view>

#include "gpu/warps/kernel.h"

namespace ks::warps {

/// A number in the source that a slider can change.
struct Knob {
  std::string name;  ///< a constant's, or "block"
  int line = 0;
  int value = 0;
  std::vector<int> choices;  ///< rising, with `value` among them
};

/// The marked constants and the block size. What is malformed is left out here, and refused by `launchOf`.
/// `own` is the kernel's Kernel::exercise.
std::vector<Knob> knobsOf(std::string_view source, const ExerciseFile* own = nullptr);

/// The source with the knob at another value. A grid that was written for the block size follows it.
std::string withKnob(std::string_view source, std::string_view name, int value,
                     const ExerciseFile* own = nullptr);

}  // namespace ks::warps
