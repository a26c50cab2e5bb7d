#pragma once

#include <QColor>
#include <QString>
#include <optional>
#include <span>

#include "gpu/lab/ceilings.h"
#include "gpu/lab/kernel.h"

namespace ks::ui {

/// A kernel's rates, and where they stand under its device's ceilings.
struct Standing {
  enum class Bound { Unknown, Memory, Cache, FirstCache, Bus, Arithmetic };

  double bytesPerSecond = 0;       ///< on `path`
  double operationsPerSecond = 0;  ///< floating-point, also for a kernel that counts moves
  bool fromMoves = false;          ///< the operations are moves times a count from the source

  // The ceilings that apply, or 0.
  double bandwidth = 0;
  double arithmetic = 0;
  Bound path = Bound::Unknown;  ///< whose `bandwidth` that is

  Bound bound = Bound::Unknown;  ///< the lower of the two at this kernel's intensity
  double share = 0;              ///< of that ceiling, and at most 1
  bool tooBrief = false;         ///< it seems to pass a ceiling, so it has no bound and no share

  /// Far below all the ceilings, it is none of them that sets the pace.
  Bound holder() const { return share < 0.1 ? Bound::Unknown : bound; }

  bool hasPoint() const { return bytesPerSecond > 0 && operationsPerSecond > 0; }
  double intensity() const { return operationsPerSecond / bytesPerSecond; }
};

/// A kernel that outruns the memory is held against the cache, and one whose note
/// counts its loads against the L1 cache, unless the memory is nearer to its limit.
Standing standingOf(const lab::Kernel& kernel, const std::optional<lab::Ceilings>& ceilings);

/// None if that device has not been measured. Those of a file may contradict each other, and are withheld.
std::optional<lab::Ceilings> ceilingsOf(std::span<const lab::Ceilings> all, const Device& device);

/// Its part of the time that its method spent on its device.
double timeShareOf(const lab::Kernel& kernel, std::span<const lab::Kernel> all);

/// Its name, with its method if `all` holds several.
QString titleOf(const lab::Kernel& kernel, std::span<const lab::Kernel> all);

QString nameOf(Standing::Bound bound);
QColor colourOf(Standing::Bound bound);

QString formatRate(double perSecond, const QString& unit);  ///< "1.25 GB/s" for the unit "B"

}  // namespace ks::ui
