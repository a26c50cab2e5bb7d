#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "gpu/lab/kernel.h"

namespace ks::ui {

/// What a kernel's Work::operations are.
struct Counting {
  enum class Unit { Operations, Moves, Slices };
  enum class Ceiling { Single, Double, Tensor };

  Unit unit = Unit::Operations;
  Ceiling ceiling = Ceiling::Single;
  int each = 1;            ///< floating-point operations in one unit, counted from the source; 0 if they vary
  std::string_view basis;  ///< what `each` is made of
};

/// What the kernel card says about one recorded name, and where its source is.
struct KernelNote {
  enum class Side { Cpu, Cuda, Both };

  std::string_view name;
  Side side = Side::Both;
  std::string_view file;    ///< from the repository's root
  std::string_view anchor;  ///< occurs once in the file, in the first line of a function, type or statement
  std::string_view text;
  Counting counting;
  std::string_view method;  ///< empty for every method that has no note of its own under this name

  bool runsOn(Backend backend) const {
    return side == Side::Both || (side == Side::Cuda) == (backend == Backend::Cuda);
  }
};

const std::vector<KernelNote>& kernelNotes();

/// Null if there is none.
const KernelNote* noteFor(const lab::Kernel& kernel);

/// The note's, or single-precision operations for a kernel without one.
Counting countingOf(const lab::Kernel& kernel);

// The parts of `kernelNotes`.
std::span<const KernelNote> tourNotes();
std::span<const KernelNote> filterNotes();
std::span<const KernelNote> classifierNotes();

}  // namespace ks::ui
