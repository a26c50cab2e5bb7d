#pragma once

#include <QRectF>

#include "ui/filter/traces.h"

namespace ks::ui {

/// Where the bands stand, so that each fader is under its bar. Slot -1 is the remainder below the bands, and
/// the slot after the last band is the one above.
struct BandColumns {
  static constexpr int kGutter = 32;
  static constexpr int kTotalsWidth = 104;  ///< right of the bands

  const BandNames& names;
  int right;

  int first() const { return names.below ? -1 : 0; }
  int last() const { return names.size() - (names.above ? 0 : 1); }
  bool isBand(int slot) const { return slot >= 0 && slot < names.size(); }
  double pitch() const { return 1.0 * (right - kGutter) / std::max(1, last() + 1 - first()); }
  double centre(int slot) const { return kGutter + (slot - first() + 0.5) * pitch(); }

  int slotAt(double x) const {
    return std::clamp(first() + static_cast<int>(std::floor((x - kGutter) / pitch())), first(),
                      std::max(first(), last()));
  }

  /// `share` of the slot's width, but no more than `widest`, in whole pixels.
  QRectF box(int slot, double share, double widest, double top, double bottom) const {
    const double width = std::max(1.0, std::floor(std::min(share * pitch(), widest)));
    return {std::round(centre(slot) - width / 2), top, width, bottom - top};
  }
};

}  // namespace ks::ui
