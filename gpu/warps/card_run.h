#pragma once

#include <optional>

#include "gpu/runtime/device.h"
#include "gpu/runtime/timing.h"
#include "gpu/warps/kernel.h"

namespace ks::warps {

/// What a real card made of a kernel, at its exercise's real size.
struct CardRun {
  Device device;

  /// Why there is no time, as a clause: it crashed, did not end, was wrong or was refused. Empty otherwise.
  std::string failure;
  int line = 0;  ///< of the source, where the model finds a fault that may explain the failure

  std::vector<Size> sizes;
  double bytes = 0;       ///< of its buffers
  double operations = 0;  ///< the model's count, scaled to these sizes
  int registers = 0;
  std::vector<double> ms;  ///< of each launch after the warm-up, rising; empty after a failure

  bool timed() const { return !ms.empty(); }
  double medianMs() const { return (ms[ms.size() / 2] + ms[(ms.size() - 1) / 2]) / 2; }
};

/// A starter's time, as it was measured for the program's release.
struct RecordedTime {
  std::string card;
  std::vector<Size> sizes;
  double ms = 0;
  std::string failure;  ///< as a clause, in place of the time and the sizes
};

/// None unless the source is a built-in kernel's, to the letter.
std::optional<RecordedTime> recordedTimeOf(const Kernel& kernel);

/// Under which its launches are timed: as much of its own name as fits.
Name timingNameOf(const Kernel& kernel);

/// Such as "n = 4000000, tapCount = 33".
std::string sizesText(const std::vector<Size>& sizes);

}  // namespace ks::warps
