#pragma once

#include <optional>

#include "ui/profile/roofline_standing.h"

namespace ks::ui {

/// One device's kernels, as the roofline's chart and list show them.
struct RooflineScene {
  struct Entry {
    lab::Kernel kernel;
    QString title;
    Standing standing;
    double timeShare = 0;

    QString description() const;  ///< for a tooltip
  };

  std::vector<Entry> entries;  ///< each method's together, and its longest first
  std::optional<lab::Ceilings> ceilings;
  int selected = -1;

  static RooflineScene of(const Device& device, std::span<const lab::Kernel> kernels,
                          std::span<const lab::Ceilings> ceilings);

  int indexOf(const lab::Kernel& kernel) const;  ///< −1 if it is not here
};

}  // namespace ks::ui
