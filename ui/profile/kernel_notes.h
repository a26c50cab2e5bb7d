#pragma once

#include <QString>
#include <string>
#include <vector>

#include "gpu/lab/kernel.h"

// A note stands in gpu/, above the function, type or statement that its card shows, and is read from the
// embedded source. So a build without CUDA has the notes of CUDA's kernels too.
//
//   //! @card "RECORDED NAME" cpu|cuda|both [method=NAME] [double|tensor|slices] [aside]
//   //! One to four sentences.
//   //! @move 24 operations: what they are
//   //! @loads 8 bytes for 2 operations: what they are
//
// `method` tells apart kernels of one name. The next word says what the recorded operations are, unless they
// are in single precision. `aside` marks what prepares, meters or checks, and is not the method's own work.
// With @move the operations are moves of a tour, and a distance in the plane counts as 7: two differences,
// two squares, a sum, a root and the rounding. @loads is for a kernel that reads its data again and again.

namespace ks::ui {

/// What a kernel's Work::operations are.
struct Counting {
  enum class Unit { Operations, Moves, Slices };
  enum class Ceiling { Single, Double, Tensor };

  Unit unit = Unit::Operations;
  Ceiling ceiling = Ceiling::Single;
  int each = 1;       ///< floating-point operations in one unit, counted from the source; 0 if they vary
  double loads = 0;   ///< bytes that it asks for with each operation; 0 if they have not been counted
  std::string basis;  ///< what `each` or `loads` is made of
};

/// What the kernel card says about one recorded name, and where its source is.
struct KernelNote {
  enum class Side { Cpu, Cuda, Both };

  std::string name;
  Side side = Side::Both;
  std::string file;  ///< from the repository's root
  int line = 0;      ///< the first below the note, counted from 0
  std::string text;
  Counting counting;
  std::string method;  ///< empty for every method that has no note of its own under this name
  bool aside = false;

  bool runsOn(Backend backend) const {
    return side == Side::Both || (side == Side::Cuda) == (backend == Backend::Cuda);
  }
};

/// The notes in the text of `file`. One whose first line is malformed is left out.
std::vector<KernelNote> notesIn(const QString& source, const QString& file);

/// Those of all the embedded sources.
const std::vector<KernelNote>& kernelNotes();

/// Null if there is none.
const KernelNote* noteFor(const lab::Kernel& kernel);

/// The note's, or single-precision operations for a kernel without one.
Counting countingOf(const lab::Kernel& kernel);

}  // namespace ks::ui
